package dialect

import (
	"regexp"
	"strconv"
	"strings"
)

// MaxStrictToolsAfterClaude55 is the only strict limit of the models after Claude 5.5.
const MaxStrictToolsAfterClaude55 = 256

var (
	// The minor version has one digit, which distinguishes it from a date.
	claudeVersionPattern = regexp.MustCompile(`claude-(?:[a-z]+-)?(\d+)(?:[-.](\d)\b)?`)
	gptVersionPattern    = regexp.MustCompile(`^gpt-(\d\d?)(?:\.(\d))?`)
)

// parseModelVersion returns 55 for version 5.5, or 0 if pattern does not match model.
func parseModelVersion(pattern *regexp.Regexp, model string) int {
	match := pattern.FindStringSubmatch(model)
	if match == nil {
		return 0
	}
	major, _ := strconv.Atoi(match[1])
	minor, _ := strconv.Atoi(match[2]) // 0 if absent
	return 10*major + minor
}

// HasLargeStrictBudget reports whether model is a Claude model later than 5.5.
func HasLargeStrictBudget(model string) bool {
	return parseModelVersion(claudeVersionPattern, model) > 55
}

// ChecksThinkingPrefix reports whether model may reject a thinking block whose prefix
// changed. It is false only for a model that is known to be Claude 5 or earlier.
func ChecksThinkingPrefix(model string) bool {
	version := parseModelVersion(claudeVersionPattern, model)
	return version == 0 || version > 50
}

// SupportsToolSearch reports whether an OpenAI model is known to have tool search:
// GPT-5.4 and later, except the nano and chat variants.
func SupportsToolSearch(model string) bool {
	version := parseModelVersion(gptVersionPattern, model)
	const azureGPT35 = 350 // Azure writes GPT-3.5 as gpt-35
	return version >= 54 && version != azureGPT35 && !strings.Contains(model, "nano") && !strings.Contains(model, "chat")
}

// NovaHyphen replaces each hyphen in the name of a tool for Nova, which fails to call
// a tool whose name has one.
const NovaHyphen = "_x2d_"

// EncodeNovaName returns name with its hyphens escaped, or name itself if the result
// would exceed Bedrock's length limit.
func EncodeNovaName(name string) string {
	if encoded := strings.ReplaceAll(name, "-", NovaHyphen); bedrockName.allowsName(encoded) {
		return encoded
	}
	return name
}

// DecodeNovaName is the inverse of [EncodeNovaName].
func DecodeNovaName(name string) string { return strings.ReplaceAll(name, NovaHyphen, "-") }
