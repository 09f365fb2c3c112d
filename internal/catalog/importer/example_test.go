package importer_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/toolgen/toolgen/catalog"
	"github.com/toolgen/toolgen/internal/catalog/importer"
)

func ExampleConvert() {
	file, err := catalog.Parse("tools.json", strings.NewReader(`[{
		"name": "get_forecast",
		"description": "Gets the weather for the coming days.",
		"annotations": {"readOnlyHint": true},
		"inputSchema": {
			"type": "object",
			"properties": {"days": {"type": "integer", "maximum": 14, "default": 3}}
		}
	}]`))
	if err != nil {
		log.Fatal(err)
	}
	files, _, err := importer.Convert(file, importer.Package{Name: "weather", Generates: true})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s", files[0].Content)
	// Output:
	// package weather
	//
	// import (
	// 	"context"
	// 	"errors"
	// )
	//
	// // GetForecastArgs holds the arguments of get_forecast.
	// type GetForecastArgs struct {
	// 	Days int `json:"days,omitempty" jsonschema:"maximum=14,default=3"`
	// }
	//
	// // GetForecast gets the weather for the coming days.
	// //
	// //tool:readonly
	// func GetForecast(ctx context.Context, args GetForecastArgs) (any, error) {
	// 	return nil, errors.New("get_forecast is not implemented")
	// }
}
