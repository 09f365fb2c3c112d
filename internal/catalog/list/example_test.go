package list_test

import (
	"log"
	"os"

	"github.com/toolgen/toolgen/catalog"
	"github.com/toolgen/toolgen/internal/catalog/list"
)

func ExampleWrite() {
	file, err := catalog.Read("../../../catalog/testdata/format1.json")
	if err != nil {
		log.Fatal(err)
	}
	if err := list.Write(os.Stdout, file.Tools); err != nil {
		log.Fatal(err)
	}
	// Output:
	// TOOL            EFFECT       VERSION  TOKENS  NOTES
	// refund_invoice  destructive  1.2.0        40  idempotent, pinned, strict, deprecated until 2027-03-01, use refund_invoice_v2
	//
	// Total: 1 tool, about 40 tokens in each request that offers them all.
}
