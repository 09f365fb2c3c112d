// Drives the example server with both generations of the official TypeScript
// SDK, on both transports. `go test` runs this and names the server.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { test } from "node:test";

import * as v2 from "@modelcontextprotocol/client";
import * as v2Stdio from "@modelcontextprotocol/client/stdio";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";

const command = process.env.BILLING_TEST_SERVER;

const generations = {
  "revision 2025-11-25": {
    Client,
    Stdio: StdioClientTransport,
    HTTP: StreamableHTTPClientTransport,
    elicit: ElicitRequestSchema,
  },
  "revision 2026-07-28": {
    Client: v2.Client,
    Stdio: v2Stdio.StdioClientTransport,
    HTTP: v2.StreamableHTTPClientTransport,
    elicit: "elicitation/create",
    options: { versionNegotiation: { mode: { pin: "2026-07-28" } } },
  },
};

// Each returns a function that makes a transport for a tenant.
const transports = {
  async stdio(_, sdk) {
    return (tenant) => new sdk.Stdio({ command, args: ["-tenant", tenant], env: process.env });
  },
  async http(t, sdk) {
    const env = { ...process.env, BILLING_TOKENS: "acme-token=acme/ada,globex-token=globex/bob" };
    const server = spawn(command, ["-http", "127.0.0.1:0"], { env, stdio: ["ignore", "pipe", "inherit"] });
    t.after(() => server.kill());
    const [url] = await once(createInterface(server.stdout), "line");
    return (tenant) => new sdk.HTTP(new URL(url), { requestInit: { headers: { Authorization: `Bearer ${tenant}-token` } } });
  },
};

async function succeeds(client, name, args) {
  const result = await client.callTool({ name, arguments: args });
  assert.ok(!result.isError, JSON.stringify(result));
  assert.deepEqual(result.structuredContent, JSON.parse(result.content[0].text));
  return result.structuredContent;
}

async function fails(client, name, args, code) {
  const result = await client.callTool({ name, arguments: args });
  assert.equal(result.isError, true, JSON.stringify(result));
  assert.equal(result.structuredContent, undefined);
  const envelope = JSON.parse(result.content[0].text);
  assert.equal(envelope.code, code);
  return envelope;
}

for (const [revision, sdk] of Object.entries(generations)) {
  for (const [transport, start] of Object.entries(transports)) {
    test(`${revision} over ${transport}`, async (t) => {
      const dial = await start(t, sdk);
      const connect = async (tenant, answer) => {
        const capabilities = answer ? { elicitation: { form: {} } } : {};
        const client = new sdk.Client({ name: "test", version: "1.0.0" }, { capabilities, ...sdk.options });
        if (answer) client.setRequestHandler(sdk.elicit, answer);
        t.after(() => client.close());
        await client.connect(dial(tenant));
        return client;
      };
      let action;
      const questions = [];
      const acme = await connect("acme", (request) => {
        questions.push(request.params.message);
        return { action };
      });
      // From here on the client checks every result against its output schema.
      const { tools } = await acme.listTools();

      await t.test("lists tools", () => {
        const cancel = tools.find(({ name }) => name === "cancel_subscription");
        assert.equal(cancel.title, "Cancel a subscription");
        assert.equal(cancel.annotations.destructiveHint, true);
        assert.ok(cancel.inputSchema.required.includes("idempotency_key"));
        assert.equal(cancel.inputSchema.properties.capability_token, undefined);
        assert.ok(tools.every(({ outputSchema }) => outputSchema.type === "object"));
      });

      await t.test("reads", async () => {
        const { data } = await succeeds(acme, "search_invoices", { email: "bakery@example.com", status: "Open", limit: "5" });
        assert.deepEqual(data.map(({ id }) => id), ["inv_1003"]);
        assert.deepEqual((await succeeds(acme, "find_customers", { query: "nobody" })).data, []);
        assert.ok((await succeeds(acme, "list_plans")).data.length > 0);
      });

      await t.test("returns a file", async () => {
        const { content } = await acme.callTool({ name: "download_invoice", arguments: { invoice_id: "inv_1002" } });
        assert.equal(content[1].resource.uri, "attachment:///inv_1002.csv");
        assert.match(content[1].resource.text, /^invoice_id,/);
      });

      await t.test("reports failures as text", async () => {
        const { evidence } = await fails(acme, "search_invoices", { email: "bakery@example.com", status: "overdue", limit: 0 }, "validation_failed");
        assert.deepEqual(evidence.problems.map(({ path }) => path), ["/status", "/limit"]);
        await fails(acme, "get_invoice", { invoice_id: "inv_9999" }, "not_found");
        await assert.rejects(acme.callTool({ name: "no_such_tool" }), { code: -32602 });
      });

      await t.test("replays a write", async () => {
        const refund = { invoice_id: "inv_1002", amount_cents: 1200, reason: "duplicate", idempotency_key: "refund" };
        const first = await succeeds(acme, "refund_invoice", refund);
        const second = await succeeds(acme, "refund_invoice", refund);
        assert.deepEqual([first.replayed, second.replayed, second.data], [undefined, true, first.data]);
      });

      await t.test("asks before a destructive call", async () => {
        const cancel = { subscription_id: "sub_1", effective: "now", idempotency_key: "cancel" };
        const state = async () => (await succeeds(acme, "list_subscriptions", { customer_id: "cus_1" })).data[0].state;
        await fails(await connect("acme"), "cancel_subscription", cancel, "auth_failed");
        for (action of ["decline", "cancel"]) await fails(acme, "cancel_subscription", cancel, "auth_failed");
        assert.equal(await state(), "active");

        action = "accept";
        await succeeds(acme, "cancel_subscription", cancel);
        assert.equal(await state(), "canceled");
        assert.equal((await succeeds(acme, "cancel_subscription", cancel)).replayed, true);
        assert.equal(questions.length, 3);
        assert.match(questions[0], /^Cancel subscription .*sub_1/);
        assert.equal((await succeeds(acme, "void_invoice", { invoice_id: "inv_1003", idempotency_key: "void" })).data, null);
      });

      await t.test("gives each caller its own tools and data", async () => {
        const globex = await connect("globex");
        const names = (list) => list.map(({ name }) => name);
        assert.deepEqual(names((await globex.listTools()).tools), names(tools.filter(({ annotations }) => annotations.readOnlyHint)));
        await fails(globex, "refund_invoice", {}, "auth_failed");
        await fails(globex, "get_invoice", { invoice_id: "inv_1002" }, "not_found");
        if (transport === "http") await assert.rejects(connect("stranger"));
      });
    });
  }
}
