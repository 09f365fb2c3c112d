package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/toolgen/toolgen/bench/internal/benchrunner"
)

func (b *bench) runCommands() {
	benchrunner.PrintHeading("The other commands", "Command", "10 tools", "1,000 tools")
	small, large := b.newService("small", 10), b.newService("large", 1000)
	for _, s := range []*service{small, large} {
		b.runToolgen(s.packagePattern())
		var queries strings.Builder
		for _, i := range s.Tools {
			fmt.Fprintf(&queries, `{"query":"find the newest record of kind %d","tools":["find_kind%[1]d"]}`+"\n", i)
		}
		b.writeFile(s.Name+"/queries.jsonl", queries.String())
	}
	for _, line := range []string{
		"check DIR",
		"lint DIR",
		"diff DIR/tools.json DIR/tools.json",
		"import -package imported -out imported DIR/tools.json",
		"eval -min-recall 0 -catalog DIR/tools.json -queries DIR/queries.jsonl",
	} {
		job := func(s *service) func() {
			return func() {
				panicOnError(os.RemoveAll(b.resolvePath("imported")))
				b.runToolgen(strings.Fields(strings.ReplaceAll(line, "DIR", s.packagePattern()))...)
			}
		}
		times := b.runner.Once().Run(job(small), job(large))
		benchrunner.PrintRow("`"+strings.Fields(line)[0]+"`", benchrunner.FormatTime(times[0]), benchrunner.FormatTime(times[1]))
	}
}

// runPackages runs the benchmarks of the other modules.
func (b *bench) runPackages() {
	benchrunner.PrintHeading("Benchmarks of single packages", "Package", "Benchmark", "Result")
	for _, module := range []struct{ dir, packages string }{
		{"..", "./tool"},
		{"../tool/redisstore", "."},
		{"../tool/oteltool", "."},
		{"../example", "./agent"},
	} {
		args := strings.Fields("test -run ^$ -bench . -benchtime 200ms -p 1 " + module.packages)
		var pkg string
		for line := range strings.Lines(runInDirectory(module.dir, "go", args...)) {
			switch fields := strings.Fields(line); {
			case strings.HasPrefix(line, "pkg: "):
				pkg = strings.TrimPrefix(fields[1], rootModule+"/")
			case strings.HasPrefix(line, "Benchmark") && len(fields) > 2:
				benchrunner.PrintRow(pkg, strings.TrimPrefix(fields[0], "Benchmark"), strings.Join(fields[2:], " "))
			}
		}
	}
}
