// Package clients exposes every unary method of some published gRPC clients as
// a tool, through interfaces alone. The effects are only plausible test values.
package clients

import (
	"context"

	"cloud.google.com/go/iam/apiv1/iampb"
	"cloud.google.com/go/longrunning/autogen/longrunningpb"
	"go.etcd.io/etcd/api/v3/etcdserverpb"
	logspb "go.opentelemetry.io/proto/otlp/collector/logs/v1"
	metricspb "go.opentelemetry.io/proto/otlp/collector/metrics/v1"
	tracepb "go.opentelemetry.io/proto/otlp/collector/trace/v1"
	"google.golang.org/grpc"
	channelzpb "google.golang.org/grpc/channelz/grpc_channelz_v1"
	healthpb "google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/protobuf/types/known/emptypb"
)

//go:generate go tool toolgen -dialects none

// The published clients implement the interfaces.
var (
	_ Health         = healthpb.HealthClient(nil)
	_ Channelz       = channelzpb.ChannelzClient(nil)
	_ Operations     = longrunningpb.OperationsClient(nil)
	_ IAMPolicy      = iampb.IAMPolicyClient(nil)
	_ KV             = etcdserverpb.KVClient(nil)
	_ Lease          = etcdserverpb.LeaseClient(nil)
	_ Cluster        = etcdserverpb.ClusterClient(nil)
	_ Maintenance    = etcdserverpb.MaintenanceClient(nil)
	_ Auth           = etcdserverpb.AuthClient(nil)
	_ LogsService    = logspb.LogsServiceClient(nil)
	_ MetricsService = metricspb.MetricsServiceClient(nil)
	_ TraceService   = tracepb.TraceServiceClient(nil)
)

// Health has the unary methods of healthpb.HealthClient.
type Health interface {
	// Check calls Health.Check.
	//
	//tool:readonly
	//tool:name health_check
	Check(ctx context.Context, in *healthpb.HealthCheckRequest, opts ...grpc.CallOption) (*healthpb.HealthCheckResponse, error)
	// List calls Health.List.
	//
	//tool:readonly
	//tool:name health_list
	List(ctx context.Context, in *healthpb.HealthListRequest, opts ...grpc.CallOption) (*healthpb.HealthListResponse, error)
}

// Channelz has the unary methods of channelzpb.ChannelzClient.
type Channelz interface {
	// GetTopChannels calls Channelz.GetTopChannels.
	//
	//tool:readonly
	//tool:name channelz_get_top_channels
	GetTopChannels(ctx context.Context, in *channelzpb.GetTopChannelsRequest, opts ...grpc.CallOption) (*channelzpb.GetTopChannelsResponse, error)
	// GetServers calls Channelz.GetServers.
	//
	//tool:readonly
	//tool:name channelz_get_servers
	GetServers(ctx context.Context, in *channelzpb.GetServersRequest, opts ...grpc.CallOption) (*channelzpb.GetServersResponse, error)
	// GetServer calls Channelz.GetServer.
	//
	//tool:readonly
	//tool:name channelz_get_server
	GetServer(ctx context.Context, in *channelzpb.GetServerRequest, opts ...grpc.CallOption) (*channelzpb.GetServerResponse, error)
	// GetServerSockets calls Channelz.GetServerSockets.
	//
	//tool:readonly
	//tool:name channelz_get_server_sockets
	GetServerSockets(ctx context.Context, in *channelzpb.GetServerSocketsRequest, opts ...grpc.CallOption) (*channelzpb.GetServerSocketsResponse, error)
	// GetChannel calls Channelz.GetChannel.
	//
	//tool:readonly
	//tool:name channelz_get_channel
	GetChannel(ctx context.Context, in *channelzpb.GetChannelRequest, opts ...grpc.CallOption) (*channelzpb.GetChannelResponse, error)
	// GetSubchannel calls Channelz.GetSubchannel.
	//
	//tool:readonly
	//tool:name channelz_get_subchannel
	GetSubchannel(ctx context.Context, in *channelzpb.GetSubchannelRequest, opts ...grpc.CallOption) (*channelzpb.GetSubchannelResponse, error)
	// GetSocket calls Channelz.GetSocket.
	//
	//tool:readonly
	//tool:name channelz_get_socket
	GetSocket(ctx context.Context, in *channelzpb.GetSocketRequest, opts ...grpc.CallOption) (*channelzpb.GetSocketResponse, error)
}

// Operations has the unary methods of longrunningpb.OperationsClient.
type Operations interface {
	// ListOperations calls Operations.ListOperations.
	//
	//tool:readonly
	//tool:name operations_list_operations
	ListOperations(ctx context.Context, in *longrunningpb.ListOperationsRequest, opts ...grpc.CallOption) (*longrunningpb.ListOperationsResponse, error)
	// GetOperation calls Operations.GetOperation.
	//
	//tool:readonly
	//tool:name operations_get_operation
	GetOperation(ctx context.Context, in *longrunningpb.GetOperationRequest, opts ...grpc.CallOption) (*longrunningpb.Operation, error)
	// DeleteOperation calls Operations.DeleteOperation.
	//
	//tool:destructive
	//tool:name operations_delete_operation
	DeleteOperation(ctx context.Context, in *longrunningpb.DeleteOperationRequest, opts ...grpc.CallOption) (*emptypb.Empty, error)
	// CancelOperation calls Operations.CancelOperation.
	//
	//tool:mutating
	//tool:name operations_cancel_operation
	CancelOperation(ctx context.Context, in *longrunningpb.CancelOperationRequest, opts ...grpc.CallOption) (*emptypb.Empty, error)
	// WaitOperation calls Operations.WaitOperation.
	//
	//tool:readonly
	//tool:name operations_wait_operation
	WaitOperation(ctx context.Context, in *longrunningpb.WaitOperationRequest, opts ...grpc.CallOption) (*longrunningpb.Operation, error)
}

// IAMPolicy has the unary methods of iampb.IAMPolicyClient.
type IAMPolicy interface {
	// SetIamPolicy calls IAMPolicy.SetIamPolicy.
	//
	//tool:mutating
	//tool:name iam_policy_set_iam_policy
	SetIamPolicy(ctx context.Context, in *iampb.SetIamPolicyRequest, opts ...grpc.CallOption) (*iampb.Policy, error)
	// GetIamPolicy calls IAMPolicy.GetIamPolicy.
	//
	//tool:readonly
	//tool:name iam_policy_get_iam_policy
	GetIamPolicy(ctx context.Context, in *iampb.GetIamPolicyRequest, opts ...grpc.CallOption) (*iampb.Policy, error)
	// TestIamPermissions calls IAMPolicy.TestIamPermissions.
	//
	//tool:readonly
	//tool:name iam_policy_test_iam_permissions
	TestIamPermissions(ctx context.Context, in *iampb.TestIamPermissionsRequest, opts ...grpc.CallOption) (*iampb.TestIamPermissionsResponse, error)
}

// KV has the unary methods of etcdserverpb.KVClient.
type KV interface {
	// Range calls KV.Range.
	//
	//tool:readonly
	//tool:name kv_range
	Range(ctx context.Context, in *etcdserverpb.RangeRequest, opts ...grpc.CallOption) (*etcdserverpb.RangeResponse, error)
	// Put calls KV.Put.
	//
	//tool:mutating
	//tool:name kv_put
	Put(ctx context.Context, in *etcdserverpb.PutRequest, opts ...grpc.CallOption) (*etcdserverpb.PutResponse, error)
	// DeleteRange calls KV.DeleteRange.
	//
	//tool:destructive
	//tool:name kv_delete_range
	DeleteRange(ctx context.Context, in *etcdserverpb.DeleteRangeRequest, opts ...grpc.CallOption) (*etcdserverpb.DeleteRangeResponse, error)
	// Txn calls KV.Txn.
	//
	//tool:destructive
	//tool:name kv_txn
	Txn(ctx context.Context, in *etcdserverpb.TxnRequest, opts ...grpc.CallOption) (*etcdserverpb.TxnResponse, error)
	// Compact calls KV.Compact.
	//
	//tool:destructive
	//tool:name kv_compact
	Compact(ctx context.Context, in *etcdserverpb.CompactionRequest, opts ...grpc.CallOption) (*etcdserverpb.CompactionResponse, error)
}

// Lease has the unary methods of etcdserverpb.LeaseClient.
type Lease interface {
	// LeaseGrant calls Lease.LeaseGrant.
	//
	//tool:mutating
	//tool:name lease_grant
	LeaseGrant(ctx context.Context, in *etcdserverpb.LeaseGrantRequest, opts ...grpc.CallOption) (*etcdserverpb.LeaseGrantResponse, error)
	// LeaseRevoke calls Lease.LeaseRevoke.
	//
	//tool:destructive
	//tool:name lease_revoke
	LeaseRevoke(ctx context.Context, in *etcdserverpb.LeaseRevokeRequest, opts ...grpc.CallOption) (*etcdserverpb.LeaseRevokeResponse, error)
	// LeaseTimeToLive calls Lease.LeaseTimeToLive.
	//
	//tool:readonly
	//tool:name lease_time_to_live
	LeaseTimeToLive(ctx context.Context, in *etcdserverpb.LeaseTimeToLiveRequest, opts ...grpc.CallOption) (*etcdserverpb.LeaseTimeToLiveResponse, error)
	// LeaseLeases calls Lease.LeaseLeases.
	//
	//tool:readonly
	//tool:name lease_leases
	LeaseLeases(ctx context.Context, in *etcdserverpb.LeaseLeasesRequest, opts ...grpc.CallOption) (*etcdserverpb.LeaseLeasesResponse, error)
}

// Cluster has the unary methods of etcdserverpb.ClusterClient.
type Cluster interface {
	// MemberAdd calls Cluster.MemberAdd.
	//
	//tool:mutating
	//tool:name cluster_member_add
	MemberAdd(ctx context.Context, in *etcdserverpb.MemberAddRequest, opts ...grpc.CallOption) (*etcdserverpb.MemberAddResponse, error)
	// MemberRemove calls Cluster.MemberRemove.
	//
	//tool:destructive
	//tool:name cluster_member_remove
	MemberRemove(ctx context.Context, in *etcdserverpb.MemberRemoveRequest, opts ...grpc.CallOption) (*etcdserverpb.MemberRemoveResponse, error)
	// MemberUpdate calls Cluster.MemberUpdate.
	//
	//tool:mutating
	//tool:name cluster_member_update
	MemberUpdate(ctx context.Context, in *etcdserverpb.MemberUpdateRequest, opts ...grpc.CallOption) (*etcdserverpb.MemberUpdateResponse, error)
	// MemberList calls Cluster.MemberList.
	//
	//tool:readonly
	//tool:name cluster_member_list
	MemberList(ctx context.Context, in *etcdserverpb.MemberListRequest, opts ...grpc.CallOption) (*etcdserverpb.MemberListResponse, error)
	// MemberPromote calls Cluster.MemberPromote.
	//
	//tool:mutating
	//tool:name cluster_member_promote
	MemberPromote(ctx context.Context, in *etcdserverpb.MemberPromoteRequest, opts ...grpc.CallOption) (*etcdserverpb.MemberPromoteResponse, error)
}

// Maintenance has the unary methods of etcdserverpb.MaintenanceClient.
type Maintenance interface {
	// Alarm calls Maintenance.Alarm.
	//
	//tool:mutating
	//tool:name maintenance_alarm
	Alarm(ctx context.Context, in *etcdserverpb.AlarmRequest, opts ...grpc.CallOption) (*etcdserverpb.AlarmResponse, error)
	// Status calls Maintenance.Status.
	//
	//tool:readonly
	//tool:name maintenance_status
	Status(ctx context.Context, in *etcdserverpb.StatusRequest, opts ...grpc.CallOption) (*etcdserverpb.StatusResponse, error)
	// Defragment calls Maintenance.Defragment.
	//
	//tool:mutating
	//tool:name maintenance_defragment
	Defragment(ctx context.Context, in *etcdserverpb.DefragmentRequest, opts ...grpc.CallOption) (*etcdserverpb.DefragmentResponse, error)
	// Hash calls Maintenance.Hash.
	//
	//tool:readonly
	//tool:name maintenance_hash
	Hash(ctx context.Context, in *etcdserverpb.HashRequest, opts ...grpc.CallOption) (*etcdserverpb.HashResponse, error)
	// HashKV calls Maintenance.HashKV.
	//
	//tool:readonly
	//tool:name maintenance_hash_kv
	HashKV(ctx context.Context, in *etcdserverpb.HashKVRequest, opts ...grpc.CallOption) (*etcdserverpb.HashKVResponse, error)
	// MoveLeader calls Maintenance.MoveLeader.
	//
	//tool:mutating
	//tool:name maintenance_move_leader
	MoveLeader(ctx context.Context, in *etcdserverpb.MoveLeaderRequest, opts ...grpc.CallOption) (*etcdserverpb.MoveLeaderResponse, error)
	// Downgrade calls Maintenance.Downgrade.
	//
	//tool:destructive
	//tool:name maintenance_downgrade
	Downgrade(ctx context.Context, in *etcdserverpb.DowngradeRequest, opts ...grpc.CallOption) (*etcdserverpb.DowngradeResponse, error)
}

// Auth has the unary methods of etcdserverpb.AuthClient.
type Auth interface {
	// AuthEnable calls Auth.AuthEnable.
	//
	//tool:mutating
	//tool:name auth_enable
	AuthEnable(ctx context.Context, in *etcdserverpb.AuthEnableRequest, opts ...grpc.CallOption) (*etcdserverpb.AuthEnableResponse, error)
	// AuthDisable calls Auth.AuthDisable.
	//
	//tool:destructive
	//tool:name auth_disable
	AuthDisable(ctx context.Context, in *etcdserverpb.AuthDisableRequest, opts ...grpc.CallOption) (*etcdserverpb.AuthDisableResponse, error)
	// AuthStatus calls Auth.AuthStatus.
	//
	//tool:readonly
	//tool:name auth_status
	AuthStatus(ctx context.Context, in *etcdserverpb.AuthStatusRequest, opts ...grpc.CallOption) (*etcdserverpb.AuthStatusResponse, error)
	// Authenticate calls Auth.Authenticate.
	//
	//tool:mutating
	//tool:name auth_authenticate
	Authenticate(ctx context.Context, in *etcdserverpb.AuthenticateRequest, opts ...grpc.CallOption) (*etcdserverpb.AuthenticateResponse, error)
	// UserAdd calls Auth.UserAdd.
	//
	//tool:mutating
	//tool:name auth_user_add
	UserAdd(ctx context.Context, in *etcdserverpb.AuthUserAddRequest, opts ...grpc.CallOption) (*etcdserverpb.AuthUserAddResponse, error)
	// UserGet calls Auth.UserGet.
	//
	//tool:readonly
	//tool:name auth_user_get
	UserGet(ctx context.Context, in *etcdserverpb.AuthUserGetRequest, opts ...grpc.CallOption) (*etcdserverpb.AuthUserGetResponse, error)
	// UserList calls Auth.UserList.
	//
	//tool:readonly
	//tool:name auth_user_list
	UserList(ctx context.Context, in *etcdserverpb.AuthUserListRequest, opts ...grpc.CallOption) (*etcdserverpb.AuthUserListResponse, error)
	// UserDelete calls Auth.UserDelete.
	//
	//tool:destructive
	//tool:name auth_user_delete
	UserDelete(ctx context.Context, in *etcdserverpb.AuthUserDeleteRequest, opts ...grpc.CallOption) (*etcdserverpb.AuthUserDeleteResponse, error)
	// UserChangePassword calls Auth.UserChangePassword.
	//
	//tool:mutating
	//tool:name auth_user_change_password
	UserChangePassword(ctx context.Context, in *etcdserverpb.AuthUserChangePasswordRequest, opts ...grpc.CallOption) (*etcdserverpb.AuthUserChangePasswordResponse, error)
	// UserGrantRole calls Auth.UserGrantRole.
	//
	//tool:mutating
	//tool:name auth_user_grant_role
	UserGrantRole(ctx context.Context, in *etcdserverpb.AuthUserGrantRoleRequest, opts ...grpc.CallOption) (*etcdserverpb.AuthUserGrantRoleResponse, error)
	// UserRevokeRole calls Auth.UserRevokeRole.
	//
	//tool:destructive
	//tool:name auth_user_revoke_role
	UserRevokeRole(ctx context.Context, in *etcdserverpb.AuthUserRevokeRoleRequest, opts ...grpc.CallOption) (*etcdserverpb.AuthUserRevokeRoleResponse, error)
	// RoleAdd calls Auth.RoleAdd.
	//
	//tool:mutating
	//tool:name auth_role_add
	RoleAdd(ctx context.Context, in *etcdserverpb.AuthRoleAddRequest, opts ...grpc.CallOption) (*etcdserverpb.AuthRoleAddResponse, error)
	// RoleGet calls Auth.RoleGet.
	//
	//tool:readonly
	//tool:name auth_role_get
	RoleGet(ctx context.Context, in *etcdserverpb.AuthRoleGetRequest, opts ...grpc.CallOption) (*etcdserverpb.AuthRoleGetResponse, error)
	// RoleList calls Auth.RoleList.
	//
	//tool:readonly
	//tool:name auth_role_list
	RoleList(ctx context.Context, in *etcdserverpb.AuthRoleListRequest, opts ...grpc.CallOption) (*etcdserverpb.AuthRoleListResponse, error)
	// RoleDelete calls Auth.RoleDelete.
	//
	//tool:destructive
	//tool:name auth_role_delete
	RoleDelete(ctx context.Context, in *etcdserverpb.AuthRoleDeleteRequest, opts ...grpc.CallOption) (*etcdserverpb.AuthRoleDeleteResponse, error)
	// RoleGrantPermission calls Auth.RoleGrantPermission.
	//
	//tool:mutating
	//tool:name auth_role_grant_permission
	RoleGrantPermission(ctx context.Context, in *etcdserverpb.AuthRoleGrantPermissionRequest, opts ...grpc.CallOption) (*etcdserverpb.AuthRoleGrantPermissionResponse, error)
	// RoleRevokePermission calls Auth.RoleRevokePermission.
	//
	//tool:destructive
	//tool:name auth_role_revoke_permission
	RoleRevokePermission(ctx context.Context, in *etcdserverpb.AuthRoleRevokePermissionRequest, opts ...grpc.CallOption) (*etcdserverpb.AuthRoleRevokePermissionResponse, error)
}

// LogsService has the unary methods of logspb.LogsServiceClient.
type LogsService interface {
	// Export calls LogsService.Export.
	//
	//tool:mutating
	//tool:name logs_export
	Export(ctx context.Context, in *logspb.ExportLogsServiceRequest, opts ...grpc.CallOption) (*logspb.ExportLogsServiceResponse, error)
}

// MetricsService has the unary methods of metricspb.MetricsServiceClient.
type MetricsService interface {
	// Export calls MetricsService.Export.
	//
	//tool:mutating
	//tool:name metrics_export
	Export(ctx context.Context, in *metricspb.ExportMetricsServiceRequest, opts ...grpc.CallOption) (*metricspb.ExportMetricsServiceResponse, error)
}

// TraceService has the unary methods of tracepb.TraceServiceClient.
type TraceService interface {
	// Export calls TraceService.Export.
	//
	//tool:mutating
	//tool:name trace_export
	Export(ctx context.Context, in *tracepb.ExportTraceServiceRequest, opts ...grpc.CallOption) (*tracepb.ExportTraceServiceResponse, error)
}
