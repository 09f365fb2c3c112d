package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/toolgen/toolgen/bench/internal/benchrunner"
)

func (b *bench) runGenerate() {
	benchrunner.PrintHeading("Generating, after an edit", "Package", "toolgen", "Beside", "Its time")
	row := func(name, peer string, toolgenJob, peerJob func()) {
		times := b.runner.Once().Run(toolgenJob, peerJob)
		benchrunner.PrintRow(name, benchrunner.FormatTime(times[0]), peer, benchrunner.FormatComparison(times[1], times[0]))
	}
	ordinary := b.newService("ordinary", 10)
	row("10 tools", "`go list -deps`",
		func() { ordinary.editSource(); b.runToolgen(ordinary.packagePattern()) },
		func() { ordinary.editSource(); b.runCommand("go", "list", "-deps", ordinary.packagePattern()) })

	var many []*service
	for i := range 10 {
		many = append(many, b.newService(fmt.Sprintf("many%d", i), 10))
	}
	editAll := func() {
		for _, s := range many {
			s.editSource()
		}
	}
	row("10 packages of 10 tools", "`go list -deps`",
		func() { editAll(); b.runToolgen("./many...") },
		func() { editAll(); b.runCommand("go", "list", "-deps", "./many...") })

	source, edits := string(must(os.ReadFile("internal/session/session.go"))), 0
	edit := func(dir string) {
		edits++
		b.writeFile(dir+"/session.go", strings.Replace(source, "where a session stands.\n//\n", fmt.Sprintf("where session %d stands.\n//\n", edits), 1))
	}
	row("Imports go-redis", "stringer",
		func() { edit("ours"); b.runToolgen("./ours") },
		func() { edit("theirs"); b.runCommand("bin/stringer", "-type", "State", "./theirs") })

	// check does all the work of generating, and leaves the example's files alone.
	const backend = "../example/backend"
	row("Imports pgx and gRPC, with no edit", "`go list -deps`",
		func() { runInDirectory(backend, b.resolvePath("bin/toolgen"), "check", "./shop") },
		func() { runInDirectory(backend, "go", "list", "-deps", "./shop") })

	b.runScaling()
}

func (b *bench) runScaling() {
	b.expandTemplate("peak/main.go", "peak.go.txt", nil)
	b.runCommand("go", "build", "-o", "bin/", "./peak")
	sizes := []int{10, 100, 1000}
	jobs, peaks := make([]func(), len(sizes)), make([][]int64, len(sizes))
	for i, size := range sizes {
		s := b.newService(fmt.Sprint("scale", size), size)
		jobs[i] = func() {
			s.editSource()
			peaks[i] = append(peaks[i], must(strconv.ParseInt(b.runCommand("bin/peak", "bin/toolgen", s.packagePattern()), 10, 64)))
		}
	}
	times := b.runner.Once().Run(jobs...)
	benchrunner.PrintHeading("Generating ten times the tools", "Tools", "Time", "Peak memory")
	for i, size := range sizes {
		elapsed, peak := benchrunner.FormatTime(times[i]), benchrunner.FormatSize(benchrunner.Median(peaks[i]))
		if i > 0 {
			elapsed = benchrunner.FormatComparison(times[i], times[i-1])
			peak += " (" + benchrunner.FormatRatio(benchrunner.Median(peaks[i]), benchrunner.Median(peaks[i-1])) + ")"
		}
		benchrunner.PrintRow(strconv.Itoa(size), elapsed, peak)
	}
}

// runBuild measures what generated code adds to a review, a build and a binary.
func (b *bench) runBuild() {
	const tools = 100
	one, generated, bare := b.newService("one", 1), b.newService("generated", 1+tools), b.newService("bare", 1+tools)
	b.runToolgen(one.packagePattern(), generated.packagePattern())

	benchrunner.PrintHeading("Lines generated for a tool of six arguments and four results", "File", "Lines")
	for _, path := range must(filepath.Glob(b.resolvePath(generated.Name + "/tools*"))) {
		lines := func(s *service) int {
			return bytes.Count(must(os.ReadFile(b.resolvePath(s.Name+"/"+filepath.Base(path)))), []byte("\n"))
		}
		benchrunner.PrintRow(filepath.Base(path), strconv.Itoa((lines(generated)-lines(one))/tools))
	}

	compile := func(s *service) func() {
		return func() { s.editSource(); b.runCommand("go", "build", s.packagePattern()) }
	}
	times := b.runner.Once().Run(compile(generated), compile(bare))
	size := func(s *service) int64 {
		b.expandTemplate("server/main.go", "server.go.txt", s)
		b.runCommand("go", "build", "-ldflags=-s -w", "-o", "bin/", "./server")
		return must(os.Stat(b.resolvePath("bin/server"))).Size()
	}
	benchrunner.PrintHeading("What 100 tools add", "To", "Added")
	benchrunner.PrintRow("Compiling their package", benchrunner.FormatTime(times[0]-times[1]))
	benchrunner.PrintRow("A stripped binary, handlers included", benchrunner.FormatSize(size(generated)-size(one)))
}
