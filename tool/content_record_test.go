package tool

import (
	"reflect"
	"testing"
)

// storedContentRecord is a record of format 2 as it is stored. It must never change.
const storedContentRecord = "2 done digest owner 1700000000000\n" +
	"text,aGk= media,aW1hZ2UvcG5n,iQA=,YS5wbmc=, link,ZmlsZTovLy9h,,\n" +
	`{"id":1}`

func TestStoredContentRecordOpens(t *testing.T) {
	expected := Content{Text("hi"), Media{MIMEType: "image/png", Data: []byte{0x89, 0}, Name: "a.png"}, Link{URI: "file:///a"}}
	stored, err := parseRecord(storedContentRecord)
	if err != nil || stored.body != `{"id":1}` || stored.String() != storedContentRecord {
		t.Fatalf("parseRecord returned %+v, %v", stored, err)
	}
	if content, err := parseStoredContent(stored.content); err != nil || !reflect.DeepEqual(content, expected) {
		t.Errorf("parseStoredContent returned %q, %v; expected %q", content, err, expected)
	}
}

func FuzzParseStoredContent(f *testing.F) {
	for _, seed := range []string{"", "text,aGk=", "text,!", "media,,", "link,,, text,", "video,aGk="} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, line string) {
		content, err := parseStoredContent(line)
		if err != nil {
			return
		}
		if again, err := parseStoredContent(formatStoredContent(content)); err != nil || !reflect.DeepEqual(again, content) {
			t.Errorf("%q became %q, %v", content, again, err)
		}
	})
}
