package main

import (
	"errors"
	"fmt"
	"runtime/debug"
)

func printVersion(c *invocation) error {
	if err := c.parseFlags(); err != nil {
		return err
	}
	if len(c.args) > 0 {
		return fmt.Errorf("version takes no arguments, and was given %q", c.args[0])
	}
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return errors.New("this binary was built without its version")
	}
	_, err := fmt.Fprintf(c.stdout, "toolgen %s, built with %s\n", moduleVersion(info.Main), info.GoVersion)
	return err
}

// moduleVersion names the code that was built, which a replace directive may
// have taken from elsewhere.
func moduleVersion(m debug.Module) string {
	if m.Replace != nil {
		return m.Replace.Version + " from " + m.Replace.Path
	}
	return m.Version
}
