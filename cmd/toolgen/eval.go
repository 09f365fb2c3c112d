package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/toolgen/toolgen/catalog"
	"github.com/toolgen/toolgen/catalog/eval"
	"github.com/toolgen/toolgen/internal/routing/search"
)

func runEval(c *invocation) error {
	file := c.flags.String("catalog", "", "a `file` of tool definitions to score, in place of packages")
	queries := c.flags.String("queries", "", "the golden set: a JSON Lines `file` of \"query\" and \"tools\"")
	limit := c.flags.Int("k", search.DefaultLimit, "how many tools are picked for a request")
	asJSON := c.flags.Bool("json", false, "print the report as JSON")
	tags := c.defineTagsFlag()
	var minRecall thresholds
	c.flags.Func("min-recall", "exit 1 if recall is below this `share`, as 0.9 (at -k) or 5=0.8 (at 5); repeatable", minRecall.addThreshold)
	if err := c.parseFlags(); err != nil {
		return err
	}
	switch {
	case *queries == "":
		return errors.New("eval needs a golden set; name it with -queries FILE")
	case *file != "" && len(c.args) > 0:
		return errors.New("eval takes -catalog or packages, not both")
	case *limit < 1:
		return errors.New("-k must be 1 or more")
	}
	tools, err := evalTools(c, *file, *tags)
	if err != nil {
		return err
	}
	report, err := eval.Run(tools, *queries, eval.Options{Limit: *limit, MinRecall: minRecall.byDepth(*limit)})
	if err != nil {
		return err
	}
	if *asJSON {
		err = json.NewEncoder(c.stdout).Encode(report)
	} else {
		_, err = fmt.Fprint(c.stdout, report)
	}
	if err == nil && len(report.Failures) > 0 {
		return errCheckFailed
	}
	return err
}

func evalTools(c *invocation, path, tags string) ([]catalog.Tool, error) {
	if path == "" {
		return c.loadCatalog(tags, c.args)
	}
	file, err := catalog.Read(path)
	return file.Tools, err
}

// thresholds are the values of -min-recall.
type thresholds []threshold

type threshold struct {
	depth int // zero means the value of -k, which may be parsed later
	share float64
}

func (ts *thresholds) addThreshold(text string) error {
	var t threshold
	var err error
	if depth, share, found := strings.Cut(text, "="); found {
		t.depth, err = strconv.Atoi(depth)
		if err != nil || t.depth < 1 {
			return errors.New("the depth before = must be 1 or more, as in 5=0.8")
		}
		text = share
	}
	t.share, err = strconv.ParseFloat(text, 64)
	if err != nil || !(t.share >= 0 && t.share <= 1) {
		return errors.New("not a share from 0 to 1; write 90% as 0.9")
	}
	*ts = append(*ts, t)
	return nil
}

func (ts thresholds) byDepth(limit int) map[int]float64 {
	minRecall := map[int]float64{}
	for _, t := range ts {
		depth := cmp.Or(t.depth, limit)
		minRecall[depth] = max(minRecall[depth], t.share)
	}
	return minRecall
}
