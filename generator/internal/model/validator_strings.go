package model

import (
	"errors"
	"go/types"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/toolgen/toolgen/annotations"
	"github.com/toolgen/toolgen/internal/jsontree"
)

// buildUUIDPattern returns the pattern of a UUID with the given digits, version and variant.
func buildUUIDPattern(digit, version, variant string) string {
	return "^" + digit + "{8}-" + digit + "{4}-" + version + digit + "{3}-" + variant + digit + "{3}-" + digit + "{12}$"
}

// buildBase64Pattern returns the pattern of non-empty, padded base64 with the given alphabet.
func buildBase64Pattern(digit string) string {
	return "^(" + digit + "{4})*" + digit + "{2}(" + digit + "{2}|" + digit + "=|==)$"
}

const (
	lowerHex    = "[0-9a-f]"
	anyCaseHex  = "[0-9a-fA-F]"
	uuidPattern = "^" + anyCaseHex + "{8}(-" + anyCaseHex + "{4}){3}-" + anyCaseHex + "{12}$"
)

// stringPatterns has the rules that a short pattern states exactly.
var stringPatterns = map[string]string{
	"alpha": `^[A-Za-z]+$`, "alphaspace": `^[A-Za-z ]+$`, "alphanum": `^[A-Za-z0-9]+$`, "alphanumspace": `^[A-Za-z0-9 ]+$`,
	"ascii": `^[\x00-\x7f]*$`, "printascii": `^[ -~]*$`,
	"number": `^[0-9]+$`, "numeric": `^[+-]?[0-9]+([.][0-9]+)?$`, "hexadecimal": `^(0[Xx])?` + anyCaseHex + `+$`,
	"hexcolor": `^#(` + anyCaseHex + `{3,4}){1}$|^#` + anyCaseHex + `{6}(` + anyCaseHex + `{2})?$`,
	"e164":     `^[+]?[1-9][0-9]{7,14}$`,
	"latitude": `^[+-]?(90([.]0+)?|[1-8]?[0-9]([.][0-9]+)?)$`, "longitude": `^[+-]?(180([.]0+)?|(1[0-7]|[1-9])?[0-9]([.][0-9]+)?)$`,
	"uuid": uuidPattern, "uuid_rfc4122": uuidPattern,
	"uuid3": buildUUIDPattern(lowerHex, "3", lowerHex), "uuid3_rfc4122": buildUUIDPattern(anyCaseHex, "3", anyCaseHex),
	"uuid4": buildUUIDPattern(lowerHex, "4", "[89ab]"), "uuid4_rfc4122": buildUUIDPattern(anyCaseHex, "4", "[89abAB]"),
	"uuid5": buildUUIDPattern(lowerHex, "5", "[89ab]"), "uuid5_rfc4122": buildUUIDPattern(anyCaseHex, "5", "[89abAB]"),
	"uuid7": buildUUIDPattern(lowerHex, "7", "[89ab]"),
	"md5":   "^" + lowerHex + "{32}$", "sha256": "^" + lowerHex + "{64}$", "sha384": "^" + lowerHex + "{96}$", "sha512": "^" + lowerHex + "{128}$",
	"mongodb": "^" + lowerHex + "{24}$", "eth_addr": "^0x" + anyCaseHex + "{40}$",
	"base64": buildBase64Pattern(`[A-Za-z0-9+/]`), "base64url": buildBase64Pattern(`[A-Za-z0-9_-]`),
	"jwt":               `^([A-Za-z0-9_-]+[.]){2}[A-Za-z0-9_-]*$`,
	"dns_rfc1035_label": `^[a-z]([a-z0-9-]{0,61}[a-z0-9])?$`,
}

// stringFunctions has the rules that a function of package rule checks. Each rejects "".
var stringFunctions = map[string]struct{ function, noun, format string }{
	"email":            {"IsEmail", "an email address", "email"},
	"url":              {"IsURL", "an absolute URL", "uri"},
	"http_url":         {"IsHTTPURL", "an http or https URL", ""},
	"https_url":        {"IsHTTPSURL", "an https URL", ""},
	"uri":              {"IsURI", "an absolute URI or an absolute path", ""},
	"hostname":         {"IsHostname", "a host name that starts with a letter", ""},
	"hostname_rfc1123": {"IsRFC1123Hostname", "a host name", "hostname"},
	"hostname_port":    {"IsHostPort", "a host name and port, as in example.com:443", ""},
	"fqdn":             {"IsFQDN", "a fully qualified domain name", ""},
	"ip":               {"IsIP", "an IP address", ""},
	"ipv4":             {"IsIPv4", "an IPv4 address", "ipv4"},
	"ipv6":             {"IsIPv6", "an IPv6 address", "ipv6"},
	"cidr":             {"IsCIDR", "an IP prefix in CIDR notation", ""},
	"mac":              {"IsMAC", "a MAC address", ""},
	"lowercase":        {"IsLowercase", "non-empty and lowercase", ""},
	"uppercase":        {"IsUppercase", "non-empty and uppercase", ""},
	"alphaunicode":     {"IsLetters", "one or more letters", ""},
	"alphanumunicode":  {"IsLettersOrNumbers", "one or more letters or digits", ""},
	"boolean":          {"IsBoolean", `"true" or "false"`, ""},
	"json":             {"IsJSON", "JSON text", ""},
	"ulid":             {"IsULID", "a ULID", ""},
	"semver":           {"IsSemanticVersion", "a semantic version, as in 1.2.3", ""},
	"timezone":         {"IsTimeZone", "an IANA time zone, as in Europe/Paris", ""},
	"iso3166_1_alpha2": {"IsCountryAlpha2", "an ISO 3166-1 alpha-2 country code, as in DE", ""},
	"iso3166_1_alpha3": {"IsCountryAlpha3", "an ISO 3166-1 alpha-3 country code, as in DEU", ""},
	"iso4217":          {"IsCurrency", "an ISO 4217 currency code, as in EUR", ""},
}

// substringRules has the rules that call a function of package strings with their parameter.
var substringRules = map[string]struct {
	function, phrase string
	negated          bool
}{
	"contains": {"Contains", "contain", false}, "excludes": {"Contains", "contain", true},
	"containsrune": {"Contains", "contain", false}, "excludesrune": {"Contains", "contain", true},
	"containsany": {"ContainsAny", "contain any of the characters", false}, "excludesall": {"ContainsAny", "contain any of the characters", true},
	"startswith": {"HasPrefix", "start with", false}, "startsnotwith": {"HasPrefix", "start with", true},
	"endswith": {"HasSuffix", "end with", false}, "endsnotwith": {"HasSuffix", "end with", true},
	"eq_ignore_case": {"EqualFold", "equal, in any case,", false}, "ne_ignore_case": {"EqualFold", "equal, in any case,", true},
}

var layoutFormats = map[string]string{time.DateOnly: "date", time.RFC3339: "date-time"}

// translateStringRule translates a rule on the content of a string.
func translateStringRule(value operand, r annotations.ValidatorRule) (translation, error) {
	pattern, function, substring := stringPatterns[r.Name], stringFunctions[r.Name], substringRules[r.Name]
	_, isComparison := comparisonOperators[r.Name]
	switch {
	case pattern == "" && function.function == "" && substring.function == "" && !isComparison && !strings.Contains(" datetime oneofci oneof unique ", " "+r.Name+" "):
		return translation{}, errors.New("it has no translation")
	case strings.HasPrefix(r.Name, "uuid") && isUUIDType(value.goType):
		return translatePattern(Expr{Kind: MethodExpr, Name: "String", Args: []Expr{value.Expr}}, pattern, "00000000-0000-0000-0000-000000000000"), nil
	case !value.hasInfo(types.IsString):
		return translation{}, errNoTranslation
	}
	text := value.convertToBasic()
	switch {
	case pattern != "":
		return translatePattern(text, pattern, ""), nil
	case function.function != "":
		translated := newTranslation(newCall(rulePath, function.function, text), "be "+function.noun)
		translated.Format = function.format
		return translated, nil
	case substring.function != "":
		return translateSubstring(text, r), nil
	case r.Name == "datetime":
		_, err := time.Parse(r.Parameter, "")
		condition := newCall(rulePath, "MatchesLayout", text, newConstant(jsontree.NewString(r.Parameter))).withZeroResult(err == nil)
		translated := newTranslation(condition, "be a time in the Go layout "+strconv.Quote(r.Parameter))
		translated.Format = layoutFormats[r.Parameter]
		return translated, nil
	case r.Name == "oneofci":
		var conditions []Expr
		for _, word := range r.SplitParameter() {
			conditions = append(conditions, translateSubstring(text, annotations.ValidatorRule{Name: "eq_ignore_case", Parameter: word}).Condition)
		}
		return newTranslation(joinAny(conditions...), "be one of, in any case: "+strings.Join(r.SplitParameter(), ", ")), nil
	}
	return translation{}, errNoTranslation
}

// isUUIDType reports whether t is the UUID type of a library. The validator checks the result of its String method.
func isUUIDType(t types.Type) bool {
	return getTypeName(t) != nil && getTypeName(t).Name() == "UUID" && isType[*types.Array](t.Underlying()) && hasMethod(t, "String", errorMethod)
}

// translatePattern translates a match of text, which is zeroText for the zero value.
func translatePattern(text Expr, pattern, zeroText string) translation {
	condition := Expr{Kind: MatchExpr, Name: pattern, Args: []Expr{text}, trueForZero: regexp.MustCompile(pattern).MatchString(zeroText)}
	translated := newTranslation(condition, "match "+pattern)
	translated.rules = []Rule{{"pattern", jsontree.NewString(pattern)}}
	if pattern == uuidPattern {
		translated.Text, translated.rules = "be a UUID", []Rule{{"format", jsontree.NewString("uuid")}}
	}
	return translated
}

func translateSubstring(text Expr, r annotations.ValidatorRule) translation {
	substring, parameter := substringRules[r.Name], r.Parameter
	if strings.HasSuffix(r.Name, "rune") {
		first, _ := utf8.DecodeRuneInString(parameter)
		parameter = string(first)
	}
	constant := jsontree.NewString(parameter)
	condition := newCall("strings", substring.function, text, newConstant(constant)).withZeroResult(parameter == "" && substring.function != "ContainsAny")
	if substring.negated {
		return newTranslation(negateCondition(condition), "not "+substring.phrase+" "+constant.String())
	}
	translated := newTranslation(condition, substring.phrase+" "+constant.String())
	literal := regexp.QuoteMeta(parameter)
	if pattern := map[string]string{"Contains": literal, "HasPrefix": "^" + literal, "HasSuffix": literal + "$"}[substring.function]; pattern != "" {
		translated.rules = []Rule{{"pattern", jsontree.NewString(pattern)}}
	}
	return translated
}
