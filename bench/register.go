package main

import (
	"strings"
	"time"

	"github.com/toolgen/toolgen/bench/internal/benchrunner"
	"github.com/toolgen/toolgen/bench/internal/peers"
)

// runRegister starts a new process for each figure, because the peers cache type information.
func (b *bench) runRegister() {
	s := b.newService("registered", 100)
	b.runToolgen(s.packagePattern())
	b.expandTemplate("register/main.go", "register.go.txt", s)
	b.runCommand("go", "build", "-o", "bin/", "./register")

	rows := []string{"In a new process", "The first call after that", "Over and over in one process"}
	times := make([]map[string][]time.Duration, len(rows))
	for i := range times {
		times[i] = map[string][]time.Duration{}
	}
	for range b.runner.Rounds {
		for _, library := range peers.RegistrationLibraries {
			for i, nanoseconds := range strings.Fields(b.runCommand("bin/register", library)) {
				times[i][library] = append(times[i][library], must(time.ParseDuration(nanoseconds+"ns")))
			}
		}
	}
	benchrunner.PrintHeading("Registering 100 tools", append([]string{""}, peers.RegistrationLibraries...)...)
	for i, name := range rows {
		toolgenJob := benchrunner.Median(times[i]["toolgen"])
		cells := []string{name, benchrunner.FormatTime(toolgenJob)}
		for _, library := range peers.RegistrationLibraries[1:] {
			cells = append(cells, benchrunner.FormatComparison(benchrunner.Median(times[i][library]), toolgenJob))
		}
		benchrunner.PrintRow(cells...)
	}
}
