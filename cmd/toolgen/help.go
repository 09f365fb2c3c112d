package main

import (
	"fmt"

	"github.com/toolgen/toolgen/annotations"
)

func printHelp(c *invocation) error {
	if err := c.parseFlags(); err != nil {
		return err
	}
	if len(c.args) > 0 {
		cmd, ok := findCommand(c.args[0])
		if !ok {
			return fmt.Errorf("there is no command %q; toolgen help lists them", c.args[0])
		}
		return cmd.run(newInvocation(cmd, []string{"-h"}, c.stdout, c.stdout))
	}
	fmt.Fprint(c.stdout, "Toolgen turns annotated Go handlers into tools that a language model can call.\n\nCommands:\n")
	for _, cmd := range listCommands() {
		fmt.Fprintf(c.stdout, "  %s\n      %s\n", cmd.formatUsage(), cmd.summary)
	}
	fmt.Fprint(c.stdout, "\nExit code: 0 on success, 1 if a check fails, 2 if toolgen could not run.\n\n")
	return annotations.WriteHelp(c.stdout)
}
