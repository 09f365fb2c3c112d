package model_test

import (
	"fmt"
	"log"

	"github.com/toolgen/toolgen/generator/internal/load"
	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/internal/diag"
)

func ExampleBuild() {
	var diags diag.List
	program, err := load.List(load.Config{Dir: "../../testdata/greeter", Patterns: []string{"."}}, &diags)
	if err != nil {
		log.Fatal(err)
	}
	if err := program.Read(program.Roots); err != nil {
		log.Fatal(err)
	}
	greet := model.Build(program, program.Roots[0], &diags).Tools[0]
	fmt.Println(greet.Name, greet.Description, greet.Args.Field("name").Required)
	// Output: greet Says hello. true
}
