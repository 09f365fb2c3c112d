package gitcatalog_test

import (
	"fmt"
	"log"
	"time"

	"github.com/toolgen/toolgen/internal/catalog/gitcatalog"
)

func ExampleRepo_Compare() {
	r, err := gitcatalog.Open(".", []string{"./..."})
	if err != nil {
		log.Fatal(err)
	}
	report, err := r.Compare("origin/main", time.Now())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(report.Markdown())
}
