package typefixtures

import (
	"strings"
	"testing"

	"github.com/toolgen/toolgen/generator"
	"github.com/toolgen/toolgen/internal/testing/difftest"
	"github.com/toolgen/toolgen/tool"
)

func toolsThat(verb string) (tools []tool.Tool) {
	for _, t := range Tools() {
		if strings.HasPrefix(t.Name, verb) {
			tools = append(tools, t)
		}
	}
	return tools
}

func newChecker(t testing.TB, toolUnderTest tool.Tool) *difftest.DecoderChecker {
	j := difftest.NewDecoderChecker(t, toolUnderTest)
	j.Plain = toolUnderTest.Name != "take_differing"
	return j
}

func TestOutputIsCurrent(t *testing.T) {
	result, err := generator.Load(generator.Config{})
	if err != nil {
		t.Fatal(err)
	}
	changes, err := result.Plan()
	if err != nil {
		t.Fatal(err)
	}
	for _, change := range changes {
		t.Errorf("%s is stale; run go generate", change.Path)
	}
}

func TestResultsAreThoseOfEncodingJSON(t *testing.T) {
	for _, toolUnderTest := range toolsThat("give") {
		t.Run(toolUnderTest.Name, func(t *testing.T) { difftest.CheckResults(t, toolUnderTest, 1000) })
	}
}

func TestDecodersAgreeWithTheirSchemas(t *testing.T) {
	for _, toolUnderTest := range toolsThat("take") {
		t.Run(toolUnderTest.Name, func(t *testing.T) { newChecker(t, toolUnderTest).Run(t, 6000) })
	}
}

func FuzzDecoders(f *testing.F) {
	var checkers []*difftest.DecoderChecker
	for i, toolUnderTest := range toolsThat("take") {
		checkers = append(checkers, newChecker(f, toolUnderTest))
		f.Add(uint8(i), checkers[i].Seeds()[0].String())
	}
	f.Fuzz(func(t *testing.T, which uint8, text string) {
		if _, err := checkers[int(which)%len(checkers)].Check(text); err != nil {
			t.Fatal(err)
		}
	})
}
