package tool

import (
	"encoding/base64"
	"errors"
	"strings"
)

// contentFormatVersion is the version of a done record that has content. The first
// line of its body lists the parts; the rest is the body of version 1. Records
// without content keep version 1, which earlier releases can read.
const contentFormatVersion = "2"

var errInvalidStoredContent = errors.New("tool: the content of a stored record is invalid")

// formatStoredContent returns content as one line of ASCII, which every store accepts.
// Parts are separated by spaces. Each is its kind and then its fields in base64,
// separated by commas.
func formatStoredContent(content Content) string {
	var line []byte
	appendFields := func(kind string, fields ...[]byte) {
		if len(line) > 0 {
			line = append(line, ' ')
		}
		line = append(line, kind...)
		for _, field := range fields {
			line = base64.StdEncoding.AppendEncode(append(line, ','), field)
		}
	}
	for _, part := range content {
		switch part := part.(type) {
		case Text:
			appendFields("text", []byte(part))
		case Media:
			appendFields("media", []byte(part.MIMEType), part.Data, []byte(part.Name), []byte(part.URI))
		case Link:
			appendFields("link", []byte(part.URI), []byte(part.Name), []byte(part.MIMEType))
		}
	}
	return string(line)
}

// parseStoredContent is the inverse of formatStoredContent.
func parseStoredContent(line string) (content Content, err error) {
	for part := range strings.FieldsSeq(line) {
		kind, encodedFields, _ := strings.Cut(part, ",")
		var fields [][]byte
		for encoded := range strings.SplitSeq(encodedFields, ",") {
			field, err := base64.StdEncoding.AppendDecode(nil, []byte(encoded))
			if err != nil {
				return nil, errors.Join(errInvalidStoredContent, err)
			}
			fields = append(fields, field)
		}
		switch {
		case kind == "text" && len(fields) == 1:
			content = append(content, Text(fields[0]))
		case kind == "media" && len(fields) == 4:
			content = append(content, Media{MIMEType: string(fields[0]), Data: fields[1], Name: string(fields[2]), URI: string(fields[3])})
		case kind == "link" && len(fields) == 3:
			content = append(content, Link{URI: string(fields[0]), Name: string(fields[1]), MIMEType: string(fields[2])})
		default:
			return nil, errInvalidStoredContent
		}
	}
	return content, nil
}
