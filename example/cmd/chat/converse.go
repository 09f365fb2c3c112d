package main

import (
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/toolgen/toolgen/example/agent"
	"github.com/toolgen/toolgen/example/database"
	"github.com/toolgen/toolgen/example/service"
	"github.com/toolgen/toolgen/tool"
	"github.com/toolgen/toolgen/tool/route"
)

// runConversation sends the customer's messages to model, using a new sample database.
func runConversation(ctx context.Context, out io.Writer, model agent.Agent, dialect tool.Dialect) error {
	db, remove, err := database.OpenTemporary(ctx, "")
	if err != nil {
		return err
	}
	defer remove()
	router, err := route.New(service.Tools(db))
	if err != nil {
		return err
	}
	registry, err := tool.NewRegistry(router.Tools(), tool.WithStore(database.NewStore(db)), tool.WithResultPaging())
	if err != nil {
		return err
	}

	caller := tool.Caller{Tenant: "acme", User: "support-desk", Conversation: "chat"}
	var state route.State
	for queue := slices.Clone(messages); len(queue) > 0; {
		message := queue[0]
		queue = queue[1:]
		fmt.Fprintln(out, "user:", message)
		turn := registry.Turn(caller)
		selection, err := router.Select(ctx, turn, &state, dialect, message)
		if err != nil {
			return err
		}
		tools := &printingSelection{Selection: selection, out: out}
		answer, err := model.Answer(ctx, turn, tools, message)
		if err != nil {
			return err
		}
		fmt.Fprintln(out, "model:", answer)

		// A real host shows the prompt and waits for a decision. This one always approves.
		for _, confirmation := range tools.pending {
			fmt.Fprintf(out, "confirm: %q yes\n", confirmation.Prompt)
			result, err := registry.Resume(ctx, caller, confirmation.ID)
			if err != nil {
				return err
			}
			queue = slices.Insert(queue, 0, fmt.Sprintf("I confirmed %s, and it gave %s", result.Name, result.JSON))
		}
	}
	return nil
}

// printingSelection prints a turn's results and collects their pending confirmations.
type printingSelection struct {
	*route.Selection
	out     io.Writer
	pending []*tool.Confirmation
}

func (w *printingSelection) Observe(results []tool.Result) {
	w.Selection.Observe(results)
	for _, result := range results {
		fmt.Fprintf(w.out, "  %s: %s\n", result.Name, result.Code)
		if result.Confirmation != nil {
			w.pending = append(w.pending, result.Confirmation)
		}
	}
}
