package search_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/routing/search"
)

var docs = []search.Doc{
	{Name: "search_invoices", Description: "Finds a customer's invoices."},
	{Name: "getHTTPStatus", Description: "Checks a server."},
	{Name: "listPRs", Description: "Shows open reviews."},
	{Name: "get_me", Description: "Describes the signed-in account."},
	{Name: "tianqi", Description: "查询城市的天气预报"},
	{Name: "menu", Description: "La carte du café."},
	{Name: "balance", Description: "Totals unpaid amounts.", Examples: []string{"what do I still owe you?"}},
	{Name: "ship", Description: "Sends a parcel.", Schema: jsontree.MustParse(`{"properties":{
		"options":{"anyOf":[{"properties":{"carrier":{"enum":["pigeon",7]}}}]},
		"description":{"description":"What is inside."},
		"idempotency_key":{"description":"A fresh random string."}}}`)},
}

func getNames(matches []search.Match) []string {
	var names []string
	for _, match := range matches {
		names = append(names, docs[match.Doc].Name)
	}
	return names
}

func TestBestMatch(t *testing.T) {
	index := search.New(docs)
	pasted := strings.Repeat("lorem ipsum ", 1<<20)
	for what, c := range map[string]struct{ query, expected string }{
		"another form of the word": {"invoicing", "search_invoices"},
		"a typo":                   {"invoises", "search_invoices"},
		"capitals":                 {"INVOICES", "search_invoices"},
		"full-width letters":       {"ｉｎｖｏｉｃｅｓ", "search_invoices"},
		"an acronym in a name":     {"http", "getHTTPStatus"},
		"a plural acronym":         {"my PRs", "listPRs"},
		"a name, however plain":    {"call get_me about the customer's invoices", "get_me"},
		"a script without spaces":  {"明天天气怎么样", "tianqi"},
		"a combining accent":       {"cafe\u0301", "menu"},
		"an example":               {"how much do we owe?", "balance"},
		"a nested enum value":      {"by pigeon", "ship"},
		"a parameter description":  {"inside", "ship"},
		"text before a paste":      {"parcel " + pasted, "ship"},
		"text after a paste":       {pasted + "parcel", "ship"},
		"text beside base64":       {"parcel " + strings.Repeat("Invoices9Search+", 8), "ship"},
		"an injected parameter":    {"fresh random idempotency", ""},
		"stop words":               {"would you do that?", ""},
		"bad UTF-8":                {"\xff\xfe", ""},
		"nothing":                  {"", ""},
	} {
		if got := strings.Join(getNames(index.Top(c.query, 1, acceptAll)), ""); got != c.expected {
			t.Errorf("%s: got %q, expected %q", what, got, c.expected)
		}
	}
}

func TestDigitsAndScripts(t *testing.T) {
	docs := []search.Doc{
		{Name: "list_ec2"}, {Name: "list_s3"}, {Name: "sha1"}, {Name: "sha256"},
		{Name: "math.sum", Description: "Adds."}, {Name: "sum.math", Description: "Adds many more numbers."},
		{Name: "es", Description: "Día"}, {Name: "ru", Description: "Счёт"}, {Name: "vi", Description: "Đặt"},
		{Name: "el", Description: "Φως"}, {Name: "tr", Description: "Işık"}, {Name: "ar", Description: "كَتَبَ"},
		{Name: "ja", Description: "ガス"}, {Name: "ko", Description: "날씨"}, {Name: "hi", Description: "कुल"},
	}
	index := search.New(docs)
	for query, expected := range map[string]string{
		"what is in S3?": "list_s3", "the SHA256 of it": "sha256", "use math.sum": "math.sum",
		"dia": "es", "счет": "ru", "dat": "vi", "ΦΩΣ": "el", "isik": "tr", "كتب": "ar",
		"ｶﾞｽ": "ja", "날씨가": "ko", "कुल": "hi", "कल": "", "256": "",
	} {
		var got string
		for _, match := range index.Top(query, 1, acceptAll) {
			got = docs[match.Doc].Name
		}
		if got != expected {
			t.Errorf("%q: got %q, expected %q", query, got, expected)
		}
	}
}

func TestWordsOfAnIneligibleToolFindNothing(t *testing.T) {
	index := search.New([]search.Doc{{Name: "list_payments"}, {Name: "reverse_payment"}})
	if got := index.Top("reverse", 2, acceptAll); len(got) != 2 {
		t.Errorf("got %v, expected the tool and its neighbour", got)
	}
	if got := index.Top("reverse", 2, func(doc int) bool { return doc == 0 }); len(got) > 0 {
		t.Errorf("got %v, which shows that a hidden tool has the word", got)
	}
}

func TestEmptyCatalogs(t *testing.T) {
	for _, docs := range [][]search.Doc{nil, {{}}, {{Name: "a", Examples: []string{"the"}}}} {
		if got := search.New(docs).Top("the invoices", 5, acceptAll); len(got) > 0 {
			t.Errorf("%v: got %v", docs, got)
		}
	}
}

// A smaller k must return a prefix of the full ranking of eligible tools.
func TestTopIsAPrefixOfTheFullRanking(t *testing.T) {
	docs, cases := loadDataset(t, "bfcl-live")
	index, twin := search.New(docs), search.New(docs)
	random := rand.New(rand.NewPCG(1, 2))
	for _, c := range cases[:200] {
		k, step := random.IntN(12), 1+random.IntN(4)
		eligible := func(doc int) bool { return doc%step == 0 }
		expected := slices.DeleteFunc(twin.Top(c.Query, len(docs), eligible), func(m search.Match) bool { return !eligible(m.Doc) })
		got := index.Top(c.Query, k, eligible)
		expected = expected[:min(k, len(expected))]
		if !slices.Equal(got, expected) {
			t.Fatalf("%q: got %v, expected %v", c.Query, got, expected)
		}
	}
}

func FuzzTop(f *testing.F) {
	for _, seed := range []string{"listPRs and get_me", "查询天气", "ＣＡＦÉ \xff e\u0301", strings.Repeat("aB+", 40), "İ_-"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		index := search.New(append([]search.Doc{{Name: text, Description: text, Examples: []string{text}}}, docs...))
		previous := math.MaxFloat64
		for _, match := range index.Top(text, 5, acceptAll) {
			if !(match.Score > 0 && match.Score <= previous) {
				t.Fatalf("a score of %v follows %v", match.Score, previous)
			}
			previous = match.Score
		}
	})
}
