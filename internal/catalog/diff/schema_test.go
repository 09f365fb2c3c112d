package diff_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/toolgen/toolgen/catalog"
	"github.com/toolgen/toolgen/internal/catalog/diff"
	"github.com/toolgen/toolgen/internal/jsontree"
)

var today = time.Date(2027, 3, 1, 12, 0, 0, 0, time.UTC)

// parseSchema reads JSON in which ' stands for ".
func parseSchema(text string) *jsontree.Value {
	return jsontree.MustParse(strings.ReplaceAll(text, "'", `"`))
}

func compareInputs(before, after *jsontree.Value) diff.Report {
	return diff.Compare([]catalog.Tool{{Name: "t", Input: before}}, []catalog.Tool{{Name: "t", Input: after}}, today)
}

// formatChanges writes a report's changes on one line, with ! before those that break.
func formatChanges(r diff.Report) string {
	var changes []string
	for _, c := range r.Changes {
		mark := ""
		if c.Breaking {
			mark = "!"
		}
		changes = append(changes, mark+c.Path+" "+strings.ReplaceAll(c.Message, `"`, "'"))
	}
	return strings.Join(changes, "; ")
}

const (
	card = `{'type':'object','properties':{'kind':{'const':'card'},'last4':{'type':'string'}},'required':['kind'],'additionalProperties':false}`
	bank = `{'type':'object','properties':{'kind':{'const':'bank'},'iban':{'type':'string'}},'required':['kind'],'additionalProperties':false}`
	cash = `{'type':'object','properties':{'kind':{'const':'cash'}},'required':['kind'],'additionalProperties':false}`
)

// Each case is the schema of one property, p.
type propertyCase struct{ before, after, expected string }

func wrapProperty(property string) *jsontree.Value {
	return parseSchema(`{'type':'object','properties':{'p':` + property + `}}`)
}

func TestArguments(t *testing.T) {
	for _, test := range []propertyCase{
		{`{'type':'string'}`, `{'type':'integer'}`, "!/p the type changes from string to integer"},
		{`{'type':'integer'}`, `{'type':'number'}`, "/p the type widens from integer to number"},
		{`{'type':'number'}`, `{'type':'integer'}`, "!/p the type narrows from number to integer"},
		{`{'type':'string'}`, `{'type':['string','null']}`, "/p now also accepts null"},
		{`{'type':'STRING','nullable':true}`, `{'type':'string'}`, "!/p no longer accepts null"},
		{`{'type':['string','null']}`, `{'anyOf':[{'type':'null'},{'type':'string'}]}`, " the schema is rewritten but equivalent"},
		{`{}`, `{'type':'string'}`, "!/p the type changes from any JSON to string"},
		{`{'type':'string'}`, `true`, "/p now accepts any JSON"},
		{`{'enum':['a','b']}`, `{'enum':['b','a']}`, ""},
		{`{'enum':['a','b']}`, `{'enum':['a','c']}`, "!/p no longer accepts 'b'; /p now also accepts 'c'"},
		{`{'enum':['a']}`, `{'oneOf':[{'const':'a'},{'const':'b'}]}`, "/p now also accepts 'b'"},
		{`{'type':'string'}`, `{'enum':['a']}`, "!/p is now limited to 'a'"},
		{`{'enum':['ab']}`, `{'type':'string','maxLength':2}`, "/p is no longer limited to 'ab'; /p gains maxLength 2"},
		{`{'type':'number','maximum':100}`, `{'type':'number','maximum':50}`, "!/p maximum goes from 100 to 50"},
		{`{'type':'number','minimum':1}`, `{'type':'number','minimum':0}`, "/p minimum goes from 1 to 0"},
		{`{'type':'number','minimum':0}`, `{'type':'number','minimum':0,'exclusiveMinimum':true}`, "!/p gains exclusiveMinimum 0; /p loses its minimum"},
		{`{'type':'integer','exclusiveMinimum':0}`, `{'type':'integer','minimum':1}`, "/p gains minimum 1; /p loses its exclusiveMinimum"},
		{`{'type':'integer','maximum':9007199254740993}`, `{'type':'integer','maximum':9007199254740992}`, "!/p maximum goes from 9007199254740993 to 9007199254740992"},
		{`{'type':'number','multipleOf':0.1}`, `{'type':'number','multipleOf':0.05}`, "/p multipleOf goes from 0.1 to 0.05"},
		{`{'type':'string','pattern':'^a'}`, `{'type':'string','pattern':'^[ab]'}`, "!/p pattern goes from '^a' to '^[ab]'"},
		{`{'type':'string'}`, `{'type':'string','format':'email'}`, "!/p gains format 'email'"},
		{`{'type':'integer','default':1}`, `{'type':'integer','default':2,'description':'x'}`, "/p the description changes; /p the default goes from 1 to 2"},
		{`{'type':'array','items':{'enum':[1,2]}}`, `{'type':'array','items':{'enum':[1]}}`, "!/p/* no longer accepts 2"},
		{`{'type':'array'}`, `{'type':'array','uniqueItems':true}`, "!/p gains uniqueItems true"},
		{`{'properties':{'a':{}}}`, `{'properties':{'b':{}}}`, "!/p/a the parameter is removed or renamed; /p/b a new optional parameter"},
		{`{'properties':{'a':{}}}`, `{'properties':{'a':{},'b/c':{}},'required':['a','b/c']}`, "!/p/a is now required; !/p/b~1c a new required parameter"},
		{`{'properties':{'a':{}},'required':['a']}`, `{'properties':{'a':{}}}`, "/p/a is now optional"},
		{`{'properties':{'a':{}}}`, `{'properties':{'a':{}},'additionalProperties':false}`, "!/p now rejects keys that it does not declare"},
		{`{'type':'object'}`, `{'type':'object','properties':{'a':{'type':'string'}}}`, "/p/a a new optional parameter; !/p/a the type changes from any JSON to string"},
		{`{'additionalProperties':{'type':'number'}}`, `{'additionalProperties':{'type':'integer'}}`, "!/p/* the type narrows from number to integer"},
		{`{'type':'object'}`, `{'type':'object','propertyNames':{'maxLength':3}}`, "!/p now rejects some keys, through propertyNames"},
		{`{'oneOf':[` + card + `,` + bank + `]}`, `{'oneOf':[` + cash + `,` + bank + `,` + card + `]}`, "/p now also accepts the variant kind='cash'"},
		{`{'oneOf':[` + card + `,` + bank + `]}`, `{'oneOf':[` + card + `,` + cash + `]}`, "!/p no longer accepts the variant kind='bank'; /p now also accepts the variant kind='cash'"},
		{`{'anyOf':[` + card + `,` + bank + `]}`, `{'anyOf':[` + card + `,` + strings.Replace(bank, "'string'", "'integer'", 1) + `]}`, "!/p/iban the type changes from string to integer"},
		{`{'type':'integer'}`, `{'oneOf':[{'type':'integer'},{'type':'number','minimum':5}]}`, "!/p must now match one of 2 alternatives; the following changes refer to the closest; !/p gains a condition under oneOf, which cannot be proved compatible; /p now also accepts number"},
		{`{'allOf':[{'type':'string'},{'minLength':2}]}`, `{'type':'string','minLength':1}`, "/p minLength goes from 2 to 1"},
		{`{'type':'string','not':{'const':'a'}}`, `{'type':'string','not':{'const':'b'}}`, "!/p its not changes, which cannot be proved compatible"},
		{`{'type':'string','not':{'const':'a'}}`, `{'type':'string'}`, "/p loses its not"},
		{`{'properties':{'a':{}}}`, `{'properties':{'a':{'required':true}}}`, "!/p/a is now required"},
		{`{'type':'integer','format':'int32'}`, `{'type':'integer','format':'int64'}`, "/p format goes from 'int32' to 'int64'"},
		{`{'type':'integer','format':'int64'}`, `{'type':'integer','format':'int32'}`, "!/p format goes from 'int64' to 'int32'"},
		{`{'$ref':'N','$defs':{'N':{'$id':'N','type':'number'}}}`, `{'$ref':'N','$defs':{'N':{'$id':'N','type':'integer'}}}`, "!/p the type narrows from number to integer"},
		{`{'type':'number','$ref':'n#/not','$defs':{'N':{'$id':'n','not':{}}}}`, `{'type':'number','$ref':'n#/not','$defs':{'N':{'$id':'n','not':false}}}`, "!/p its $ref changes, which cannot be proved compatible"},
		{`{'$dynamicRef':'#n','$defs':{'N':{'$dynamicAnchor':'n'}}}`, `{'$dynamicRef':'#n','$defs':{'N':{'$dynamicAnchor':'n','minimum':1}}}`, "!/p its $dynamicRef changes, which cannot be proved compatible"},
		{`{'type':'string','$ref':'a.json'}`, `{'type':'string','$ref':'b.json'}`, "!/p its $ref changes, which cannot be proved compatible"},
	} {
		report := compareInputs(wrapProperty(test.before), wrapProperty(test.after))
		if got := formatChanges(report); got != test.expected || report.Passed() == strings.Contains(test.expected, "!") {
			t.Errorf("%s\n%s\ngot  %s (passed: %t)\nwant %s", test.before, test.after, got, report.Passed(), test.expected)
		}
	}
}

func TestResults(t *testing.T) {
	for _, test := range []propertyCase{
		{`{'properties':{'a':{}},'additionalProperties':false}`, `{'properties':{'a':{},'b':{}},'required':['b'],'additionalProperties':false}`, "result/p/b a new field"},
		{`{'items':{'properties':{'a':{},'b':{}}}}`, `{'items':{'properties':{'a':{}}}}`, "!result/p/*/b the field is removed or renamed"},
		{`{'properties':{'a':{}},'required':['a']}`, `{'properties':{'a':{}}}`, "!result/p/a may now be absent"},
		{`{'type':'integer'}`, `{'type':'string'}`, "!result/p the type changes from integer to string"},
		{`{'type':'integer'}`, `{'type':'number'}`, "!result/p the type changes from integer to number"},
		{`{'type':'string'}`, `{'type':['string','null']}`, "!result/p may now be null"},
		{`{'type':['string','null']}`, `{'type':'string'}`, "result/p can no longer be null"},
		{`{'type':['object','null']}`, `{'type':'null'}`, "!result/p the type changes from object or null to null"},
		{`{'type':'null'}`, `{'type':'object'}`, "result/p the type changes from null to object"},
		{`{'type':'string'}`, `{}`, "!result/p the type changes from string to any JSON"},
		{`{'type':'string','format':'date'}`, `{'type':'string','format':'date-time'}`, "!result/p format goes from 'date' to 'date-time'"},
		{`{'enum':['a']}`, `{'enum':['a','b']}`, "result/p may now be 'b'"},
		{`{'anyOf':[` + card + `,` + bank + `]}`, `{'anyOf':[` + card + `,` + bank + `,` + cash + `]}`, "result/p may now be the variant kind='cash'"},
		{`{'anyOf':[` + card + `,` + bank + `]}`, `{'anyOf':[` + card + `,` + strings.Replace(bank, "iban", "bic", 1) + `]}`, "!result/p/iban the field is removed or renamed; result/p/bic a new field"},
		{`{'anyOf':[` + card + `,` + bank + `]}`, `{'anyOf':[` + card + `,` + strings.Replace(bank, "bank", "sepa", 1) + `]}`, "result/p may now be the variant kind='sepa'; !result/p can no longer be the variant kind='bank'"},
		{`{'anyOf':[` + card + `,{'type':'null'}]}`, `{'anyOf':[` + cash + `,{'type':'null'}]}`, "result/p may now be the variant kind='cash'; !result/p can no longer be the variant kind='card'"},
		{`{'type':'object','anyOf':[{'properties':{'a':{}}},{'properties':{'a':{},'b':{}}}]}`, `{'type':'object','properties':{'a':{}}}`, "!result/p can no longer be object"},
		{`{'type':'object','properties':{'a':{},'b':{}},'anyOf':[{'required':['a']},{'required':['b']}]}`, `{'type':'object','properties':{'a':{},'b':{}},'required':['a']}`, "result/p can no longer be an object with b"},
		{`{'additionalProperties':{'type':'string'}}`, `{'additionalProperties':false}`, "!result/p/* the type changes from string to nothing"},
	} {
		report := diff.Compare([]catalog.Tool{{Name: "t", Output: wrapProperty(test.before)}}, []catalog.Tool{{Name: "t", Output: wrapProperty(test.after)}}, today)
		if got := formatChanges(report); got != test.expected {
			t.Errorf("%s\n%s\ngot  %s\nwant %s", test.before, test.after, got, test.expected)
		}
	}
}

func TestReferences(t *testing.T) {
	tree := func(name, label string) *jsontree.Value {
		return parseSchema(strings.NewReplacer("NAME", name, "LABEL", label).Replace(`{'properties':{'root':{'$ref':'#/$defs/NAME'}},
			'$defs':{'NAME':{'type':'object','properties':{'label':LABEL,'children':{'type':'array','items':{'$ref':'#/$defs/NAME'}}}}}}`))
	}
	if got := formatChanges(compareInputs(tree("Node", "{}"), tree("Tree", "{}"))); got != "" {
		t.Errorf("renaming a definition: %s", got)
	}
	got := formatChanges(compareInputs(tree("Node", "{'type':'string'}"), tree("Tree", "{'type':'string','maxLength':9}")))
	if !strings.HasPrefix(got, "!/root/label gains maxLength 9") {
		t.Errorf("narrowing a recursive definition: %s", got)
	}
}

// newDoublingSchema has 2^depth paths to its leaf.
func newDoublingSchema(depth int, leaf string) *jsontree.Value {
	defs := `'d0':` + leaf
	for i := range depth {
		defs += fmt.Sprintf(`,'d%d':{'type':'object','properties':{'l':{'$ref':'#/$defs/d%[2]d'},'r':{'$ref':'#/$defs/d%[2]d'}}}`, i+1, i)
	}
	return parseSchema(fmt.Sprintf(`{'$ref':'#/$defs/d%d','$defs':{%s}}`, depth, defs))
}

func TestSharedDefinitionsAreComparedOnce(t *testing.T) {
	report := compareInputs(newDoublingSchema(900, `{'type':'integer'}`), newDoublingSchema(900, `{'type':'number'}`))
	if !report.Passed() || len(report.Changes) == 0 || len(report.Changes) > 100 {
		t.Errorf("got %d changes, passed: %t", len(report.Changes), report.Passed())
	}
	report = compareInputs(newDoublingSchema(1100, `{'type':'integer'}`), newDoublingSchema(1100, `{'type':'number'}`))
	if got, expected := formatChanges(report), "! the schemas are too complex to prove compatible"; got != expected {
		t.Errorf("past the limit: got %.200s, expected %s", got, expected)
	}
}
