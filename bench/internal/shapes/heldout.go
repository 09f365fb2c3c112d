package shapes

import "time"

// The shapes in this file show whether tuning carries over. Do not profile them.

// An Event has a little of everything.
type Event struct {
	ID        string     `json:"calendar_id" jsonschema:"format=uuid"`
	Title     string     `json:"title" jsonschema:"minLength=1,maxLength=120"`
	Start     time.Time  `json:"start"`
	Minutes   int        `json:"duration_minutes" jsonschema:"minimum=5,maximum=1440"`
	Attendees []Attendee `json:"attendees" jsonschema:"maxItems=50"`
	Reminders []int      `json:"reminder_minutes,omitempty"`
	Notes     string     `json:"notes,omitempty"`
}

// An Attendee is invited to an event.
type Attendee struct {
	Email    string `json:"email" jsonschema:"format=email"`
	Optional bool   `json:"optional"`
}

// EchoEvent returns its arguments.
//
//tool:readonly
func EchoEvent(args Event) Event { return args }

// An Outline is recursive.
type Outline struct {
	Heading  string    `json:"heading"`
	Done     bool      `json:"done"`
	Children []Outline `json:"children,omitempty"`
}

// Plan holds an outline.
type Plan struct {
	Outline Outline `json:"outline"`
}

// EchoPlan returns its arguments.
//
//tool:readonly
func EchoPlan(args Plan) Plan { return args }

// A Transfer is a payment, with a nested payee and a few labels.
type Transfer struct {
	Cents     int64             `json:"amount_cents" jsonschema:"minimum=1"`
	Currency  string            `json:"currency" jsonschema:"enum=EUR,enum=GBP,enum=USD"`
	Payee     Payee             `json:"payee"`
	ExecuteOn string            `json:"execute_on" jsonschema:"format=date"`
	Reference *string           `json:"reference,omitempty" jsonschema:"maxLength=140"`
	Metadata  map[string]string `json:"metadata,omitempty"`
}

// A Payee receives a transfer.
type Payee struct {
	Name string `json:"name"`
	IBAN string `json:"iban" jsonschema:"pattern=^[A-Z]{2}[0-9]{2}[A-Z0-9]+$"`
}

// EchoTransfer returns its arguments.
//
//tool:readonly
func EchoTransfer(args Transfer) Transfer { return args }

// A Command is a line for a shell.
type Command struct {
	Line    string `json:"command" jsonschema:"minLength=1"`
	Dir     string `json:"working_directory,omitempty"`
	Seconds int    `json:"timeout_seconds,omitempty" jsonschema:"minimum=1,maximum=600"`
}

// EchoCommand returns its arguments.
//
//tool:readonly
func EchoCommand(args Command) Command { return args }
