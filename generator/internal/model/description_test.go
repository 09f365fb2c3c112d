package model

import "testing"

func TestDescriptions(t *testing.T) {
	for _, c := range []struct {
		describe                func(name, comment string) string
		name, comment, expected string
	}{
		{describeHandler, "SearchInvoices", "SearchInvoices finds\ninvoices.\n", "Finds invoices."},
		{describeHandler, "Search", "Search the web.", "Search the web."},
		{describeHandler, "Search", "Searches the web.", "Searches the web."},
		{describeHandler, "Ping", "Ping", ""},
		{describeHandler, "Get", "Get reads:\n  - one, which\n    wraps\n  - two\n\n\tcode\n\tmore", "Reads:\n- one, which wraps\n- two\n\n\tcode\n\tmore"},
		{describeField, "Limit", "Limit is the most rows.", "The most rows."},
		{describeField, "Email", "Email address of the customer.", "Email address of the customer."},
		{describeField, "Amount", "Amount is in cents.", "Amount is in cents."},
		{describeField, "PerPage", "PerPage caps the rows.", "Caps the rows."},
		{describeField, "Limit", "+optional\nLimit is the most rows.\nTODO: raise it", "The most rows."},
		{describeType, "Line", "A Line is one row.", "One row."},
		{describeConstant, "StatusOpen", "StatusOpen: not yet paid.", "Not yet paid."},
	} {
		if got := c.describe(c.name, c.comment); got != c.expected {
			t.Errorf("%q: got %q, expected %q", c.comment, got, c.expected)
		}
	}
}
