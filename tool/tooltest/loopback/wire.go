package loopback

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io"
	"net/http"
	"strings"

	"github.com/toolgen/toolgen/internal/json/jsonscan"
)

// quoteJSON returns text as a JSON string.
func quoteJSON(text string) string { return jsonscan.Quote(text) }

func joinJSONArray(items []string) string { return "[" + strings.Join(items, ",") + "]" }

// formatOptionalMember returns a comma and a string member, or "" if value is empty.
func formatOptionalMember(key, value string) string {
	if value == "" {
		return ""
	}
	return "," + quoteJSON(key) + ":" + quoteJSON(value)
}

// splitInHalf splits text into two stream fragments.
func splitInHalf(text string) [2]string {
	runes := []rune(text)
	return [2]string{string(runes[:len(runes)/2]), string(runes[len(runes)/2:])}
}

// Write errors are ignored: they mean that the client has disconnected.

func sendJSON(w http.ResponseWriter, status int, format string, args ...any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	fmt.Fprintf(w, format, args...)
}

// sendData writes a server-sent event that has no name.
func sendData(w http.ResponseWriter, format string, args ...any) {
	w.Header().Set("Content-Type", "text/event-stream")
	fmt.Fprintf(w, "data: "+format+"\n\n", args...)
}

// sendEvent writes a server-sent event whose name is also its "type".
// The format gives its other members, each after a comma.
func sendEvent(w http.ResponseWriter, name, format string, args ...any) {
	w.Header().Set("Content-Type", "text/event-stream")
	fmt.Fprintf(w, "event: %s\n", name)
	sendData(w, `{"type":%s%s}`, quoteJSON(name), fmt.Sprintf(format, args...))
}

// sendFrame writes an event in AWS's binary framing: two lengths and their
// checksum, the headers, the payload, and a checksum of the whole frame.
func sendFrame(w io.Writer, name, format string, args ...any) {
	const stringHeader, framing = 7, 16
	var headers []byte
	for _, h := range [][2]string{{":message-type", "event"}, {":event-type", name}, {":content-type", "application/json"}} {
		headers = append(append(headers, byte(len(h[0]))), h[0]...)
		headers = binary.BigEndian.AppendUint16(append(headers, stringHeader), uint16(len(h[1])))
		headers = append(headers, h[1]...)
	}
	payload := fmt.Sprintf(format, args...)
	frame := binary.BigEndian.AppendUint32(nil, uint32(framing+len(headers)+len(payload)))
	frame = binary.BigEndian.AppendUint32(frame, uint32(len(headers)))
	frame = binary.BigEndian.AppendUint32(frame, crc32.ChecksumIEEE(frame))
	frame = append(append(frame, headers...), payload...)
	_, _ = w.Write(binary.BigEndian.AppendUint32(frame, crc32.ChecksumIEEE(frame)))
}
