package suggest

import "testing"

func TestName(t *testing.T) {
	candidates := []string{"id", "email_address", "limit", "tax_rate"}
	for normalizedName, expected := range map[string]string{
		"limt": "limit", "EmailAddress": "email_address", "email": "email_address", "tax": "tax_rate",
		"invoice_id": "id", "invoiceID": "id", "ids": "id",
		"idempotency_key": "", "width": "", "add": "", "": "",
	} {
		if got := ClosestName(normalizedName, candidates); got != expected {
			t.Errorf("Name(%q) = %q, expected %q", normalizedName, got, expected)
		}
	}
}
