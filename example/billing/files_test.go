package billing_test

import (
	"strings"
	"testing"

	"github.com/toolgen/toolgen/example/internal/handlertest"
	"github.com/toolgen/toolgen/tool"
)

func TestDownloadInvoice(t *testing.T) {
	c := handlertest.New(t)
	result := c.Call("download_invoice", `{"invoice_id":"inv_1002"}`)
	if len(result.Content) != 1 || strings.Contains(string(result.JSON), "File") {
		t.Fatalf("got %s with the content %q", result.JSON, result.Content)
	}
	file, _ := result.Content[0].(tool.Media)
	if file.Name != "inv_1002.csv" || !strings.Contains(string(file.Data), "amount_cents\ninv_1002,2026-12-01,") {
		t.Errorf("got the file %q", file)
	}
	c.For("globex").ExpectFailure("download_invoice", `{"invoice_id":"inv_1002"}`, tool.NotFound, "search_invoices")
}
