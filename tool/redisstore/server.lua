-- Checks of the server's configuration and replication state. swap.lua follows
-- this text in the same script.

-- Returns one section of INFO, or nil and the error message.
local function read_info(section)
  local info = redis.pcall('INFO', section)
  if type(info) == 'string' then
    return info
  end
  return nil, type(info) == 'table' and info.err or 'no reply'
end

local function get_field(info, name)
  return string.match(info or '', '\n' .. name .. ':([^\r]*)') or ''
end

-- Returns an error message if the server may evict a key.
local function check_eviction()
  local info = read_info('memory')
  local policy = get_field(info, 'maxmemory_policy')
  if string.find(get_field(info, 'maxmemory'), '^[1-9]') and policy ~= '' and policy ~= 'noeviction' then
    return 'maxmemory-policy is ' .. policy ..
      ', so Redis may evict the record that keeps a write from running twice; set it to noeviction'
  end
end

-- Returns an error message if a crash may lose a key. A script cannot call
-- CONFIG, so the client passes appendfsync, which is '' if it is unknown.
local function check_persistence(appendfsync)
  local alternative = ', or pass redisstore.WithDurabilityRisk()'
  local consequence = ', so a crash loses the record that keeps a write from running twice; '
  local info, err = read_info('persistence')
  if not info then
    -- This is the reply of miniredis, a test double with no persistence settings.
    if string.find(err, 'section (persistence) is not supported', 1, true) then
      return nil
    end
    return 'cannot verify appendonly and replication, because INFO failed (' .. err .. '); allow INFO' .. alternative
  elseif get_field(info, 'aof_enabled') ~= '1' then
    return 'appendonly is no' .. consequence .. 'set appendonly yes and appendfsync always' .. alternative
  elseif appendfsync ~= '' and appendfsync ~= 'always' then
    return 'appendfsync is ' .. appendfsync .. consequence .. 'set appendfsync always' .. alternative
  end
end

-- Returns the key and the value of this server's replication record. A cluster
-- node can use only keys in its own slots, so it takes the first index that it
-- serves. fallback_key is for a server that rejects all undeclared keys.
local function find_replication_record(prefix, fallback_key)
  for index = 0, 255 do
    local key = prefix .. 'replication:' .. index
    local value = redis.pcall('GET', key)
    if type(value) ~= 'table' then
      return key, value or ''
    end
  end
  return fallback_key, redis.call('GET', fallback_key) or ''
end

-- Replicas send an acknowledgement every second.
local max_lag_seconds = 3

-- Returns the replication ID, the number of replicas that must acknowledge a
-- swap, an error message if they cannot, and the replication record.
--
-- A replica that is promoted disconnects, while its old primary still accepts
-- writes that will be discarded. The number of connected replicas is therefore
-- not enough: the record keeps the highest count, for all clients, and lowers it
-- only after a replica has been missing for timeout_seconds.
local function inspect_replication(info, prefix, fallback_key, timeout_seconds)
  local state = {id = get_field(info, 'master_replid')}
  local online_count = 0
  for lag in string.gmatch(info, ',state=online,offset=%d+,lag=(%d+)') do
    online_count = online_count + 1
    if tonumber(lag) > max_lag_seconds then
      state.error = 'a replica has sent no acknowledgement for ' .. lag .. ' seconds'
    end
  end

  state.key, state.old_record = find_replication_record(prefix, fallback_key)
  local has_backlog = get_field(info, 'repl_backlog_active') == '1'
  if not has_backlog and state.old_record == '' then
    state.replica_count = 0
    return state
  end
  local count, recorded_topology, since = string.match(state.old_record, '^(%d+) (%S+) (%d+)')
  count = math.max(tonumber(count) or 0, online_count)

  -- The topology changes whenever a replica connects or disconnects, also between swaps.
  local stats = read_info('stats')
  local sync_count = (tonumber(get_field(stats, 'sync_full')) or 0) + (tonumber(get_field(stats, 'sync_partial_ok')) or 0)
  local topology = table.concat({state.id, online_count, sync_count}, '/')
  local now = tonumber(get_field(read_info('server'), 'uptime_in_seconds'))
  if topology ~= recorded_topology then
    since = now
    if has_backlog and sync_count > 0 then
      count = math.max(count, 1)
    end
  end

  local remaining_seconds = since + timeout_seconds - now
  -- A promoted server need not wait for its old primary to become its replica.
  local lacks_only_old_primary = string.find(get_field(info, 'master_replid2'), '[^0]')
    and online_count == count - 1 and sync_count <= online_count
  if remaining_seconds < 0 then
    count = online_count
  elseif online_count < count and not lacks_only_old_primary then
    state.error = online_count .. ' of ' .. count .. ' replicas are connected, so a failover may be in progress; ' ..
      'writes resume when it ends, or in ' .. (remaining_seconds + 1) .. ' seconds'
  end
  state.replica_count, state.new_record = online_count, table.concat({count, topology, since}, ' ')
  return state
end

