package main

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"os/exec"
	"regexp"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// replayTime matches the part of a replay that differs between runs.
var replayTime = regexp.MustCompile(`ran at .* ago\)`)

func Example() {
	ctx := context.Background()
	client := mcp.NewClient(&mcp.Implementation{Name: "tutorial", Version: "1.0.0"}, &mcp.ClientOptions{
		ElicitationHandler: func(_ context.Context, r *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
			fmt.Printf("The person is asked %q and agrees.\n", r.Params.Message)
			return &mcp.ElicitResult{Action: "accept"}, nil
		},
	})
	session, err := client.Connect(ctx, &mcp.CommandTransport{Command: exec.Command("go", "run", ".")}, nil)
	if err != nil {
		log.Fatal(err)
	}
	defer session.Close()
	call := func(name, args string) {
		result, err := session.CallTool(ctx, &mcp.CallToolParams{Name: name, Arguments: json.RawMessage(args)})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(replayTime.ReplaceAllString(result.Content[0].(*mcp.TextContent).Text, "ran at TIME"))
	}

	call("add_note", `{"text":"Buy milk","idempotency_key":"milk"}`)
	call("add_note", `{"text":"Buy milk","idempotency_key":"milk"}`)
	call("add_note", `{"text":"Buy tea","priority":"high","idempotency_key":"tea"}`)
	call("delete_note", `{"id":1,"idempotency_key":"done"}`)
	call("list_notes", `{}`)
	// Output:
	// {"ok":true,"data":{"id":1,"text":"Buy milk","priority":"normal"}}
	// {"ok":true,"data":{"id":1,"text":"Buy milk","priority":"normal"},"replayed":true,"note":"Nothing ran now: this is the stored result of the call with this idempotency_key that ran at TIME. A new key runs it again."}
	// {"ok":false,"code":"validation_failed","retryable":true,"hint":"Fix the listed arguments and call again.","evidence":{"problems":[{"path":"/priority","problem":"\"high\" is not one of: normal, urgent"}]}}
	// The person is asked "Delete note 1?\n  id: 1" and agrees.
	// {"ok":true,"data":null}
	// {"ok":true,"data":[]}
}
