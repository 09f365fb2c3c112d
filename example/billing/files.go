package billing

import (
	"bytes"
	"context"
	"encoding/csv"
	"strconv"

	"github.com/toolgen/toolgen/example/database"
	"github.com/toolgen/toolgen/tool"
)

// InvoiceFile is an invoice with a file of its charges.
type InvoiceFile struct {
	Invoice
	File tool.Content
}

// DownloadInvoice returns one invoice as a CSV file, for a spreadsheet.
//
//tool:readonly
//tool:title Download an invoice
//tool:example {"invoice_id":"inv_1002"}
//tool:when download a copy as a CSV file
func (s *Service) DownloadInvoice(ctx context.Context, args InvoiceArgs) (InvoiceFile, error) {
	detail, err := s.GetInvoice(ctx, args)
	if err != nil {
		return InvoiceFile{}, err
	}
	data, err := formatCSV(detail)
	file := tool.Media{MIMEType: "text/csv", Data: data, Name: detail.ID + ".csv"}
	return InvoiceFile{Invoice: detail.Invoice, File: tool.Content{file}}, err
}

// ExportHistory returns a CSV file for every invoice that a customer has ever had. It is slow for a long history.
//
//tool:readonly
//tool:title Export a billing history
//tool:example {"customer_id":"cus_1"}
//tool:when export the whole history for our accountant
func (s *Service) ExportHistory(ctx context.Context, args CustomerArgs) (tool.Content, error) {
	if err := s.requireCustomer(ctx, args.CustomerID); err != nil {
		return nil, err
	}
	invoices, err := database.All(ctx, s.db, (*Invoice).scanTargets,
		selectInvoices+`WHERE tenant = $1 AND customer_id = $2 ORDER BY issued_on, id`, database.Tenant(ctx), args.CustomerID)
	if err != nil {
		return nil, err
	}
	content := tool.Content{tool.Text("Invoices exported: " + strconv.Itoa(len(invoices)))}
	for i, invoice := range invoices {
		download, err := s.DownloadInvoice(ctx, InvoiceArgs{InvoiceID: invoice.ID})
		if err != nil {
			return nil, err
		}
		content = append(content, download.File...)
		tool.ReportProgress(ctx, tool.Progress{Done: float64(i + 1), Total: float64(len(invoices)), Message: "Exported " + invoice.ID})
	}
	return content, nil
}

func formatCSV(detail InvoiceDetail) ([]byte, error) {
	rows := [][]string{{"invoice_id", "issued_on", "description", "currency", "amount_cents"}}
	for _, line := range detail.Lines {
		rows = append(rows, []string{detail.ID, detail.IssuedOn, line.Description, detail.Currency, strconv.FormatInt(line.AmountCents, 10)})
	}
	var file bytes.Buffer
	err := csv.NewWriter(&file).WriteAll(rows)
	return file.Bytes(), err
}
