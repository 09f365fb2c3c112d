package encode

// Content writes a result that is only content: its parts are collected, and its
// JSON is null.
func Content[T any](e *Encoder, v *T) {
	ContentField(e, *v)
	e.Null()
}

// ContentField collects the parts of a struct's field, and writes nothing.
func ContentField(e *Encoder, value any) { e.collectContent(value) }

func (e *Encoder) collectContent(value any) bool {
	return e.Collector != nil && e.Collector.CollectContent(value)
}

// A Collector receives the values of a result that are not JSON.
type Collector interface {
	// CollectContent reports whether value is a tool.Content or one of its parts,
	// and if so keeps it.
	CollectContent(value any) bool
}

// collectedPlaceholder is the JSON of content that an interface holds.
const collectedPlaceholder = `"(attached as content)"`
