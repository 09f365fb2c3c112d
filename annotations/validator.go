package annotations

import (
	"regexp"
	"strings"
)

// ValidatorKeys are the tags that hold go-playground/validator's rules. gin uses binding.
var ValidatorKeys = []string{"validate", "binding"}

// A ValidatorRule is one rule of a validate or binding tag, such as min=3.
type ValidatorRule struct {
	Name, Parameter string
	// Alternatives has the rules of "a|b", whose own Name is "".
	Alternatives []ValidatorRule
	Text         string // as written
}

var validatorEscapes = strings.NewReplacer("0x2C", ",", "0x7C", "|")

// ParseValidatorRules splits the value of a validate or binding tag. It accepts any
// rule name, as programs register their own.
func ParseValidatorRules(value string) (rules []ValidatorRule) {
	if value == "" {
		return nil
	}
	for text := range strings.SplitSeq(value, ",") {
		var alternatives []ValidatorRule
		for alternative := range strings.SplitSeq(text, "|") {
			name, parameter, _ := strings.Cut(alternative, "=")
			alternatives = append(alternatives, ValidatorRule{Name: name, Parameter: validatorEscapes.Replace(parameter), Text: alternative})
		}
		if len(alternatives) == 1 {
			rules = append(rules, alternatives[0])
		} else {
			rules = append(rules, ValidatorRule{Alternatives: alternatives, Text: text})
		}
	}
	return rules
}

var validatorWord = regexp.MustCompile(`'[^']*'|\S+`)

// SplitParameter returns the space-separated words of r's parameter. Single quotes group words.
func (r ValidatorRule) SplitParameter() []string {
	words := validatorWord.FindAllString(r.Parameter, -1)
	for i, word := range words {
		words[i] = strings.ReplaceAll(word, "'", "")
	}
	return words
}
