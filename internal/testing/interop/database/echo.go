// Package database has tools that return their arguments, so that its tests can
// check the generated code for the column types of real database libraries.
package database

import (
	"database/sql"
	"database/sql/driver"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5/pgtype"
	"github.com/shopspring/decimal"
)

//go:generate go tool toolgen -dialects openai

// Standard has the nullable types of database/sql.
type Standard struct {
	String   sql.NullString     `json:"string" jsonschema:"minLength=2"`
	Bool     sql.NullBool       `json:"bool"`
	Byte     sql.NullByte       `json:"byte"`
	Int16    sql.NullInt16      `json:"int16"`
	Int32    sql.NullInt32      `json:"int32" jsonschema:"minimum=1,default=7"`
	Int64    sql.NullInt64      `json:"int64,string"` //nolint:staticcheck // toolgen applies the option to the value.
	Float    sql.NullFloat64    `json:"float"`
	Time     sql.NullTime       `json:"time"`
	Generic  sql.Null[[]string] `json:"generic" jsonschema:"maxItems=2"`
	List     []sql.NullInt64    `json:"list,omitempty"`
	Pointer  *sql.NullString    `json:"pointer"`
	Status   NullStatus         `json:"status"`
	Embedded DeletedAt          `json:"embedded"`
	Defined  Nickname           `json:"defined"`
}

// DeletedAt embeds a nullable type.
type DeletedAt struct{ sql.NullTime }

// Nickname is defined as a nullable type.
type Nickname sql.NullString

// Status is an enum as sqlc generates it.
type Status string

// The statuses.
const (
	StatusOpen   Status = "open"
	StatusClosed Status = "closed"
)

// NullStatus is a nullable enum as sqlc generates it.
type NullStatus struct {
	Status Status
	Valid  bool
}

// Scan implements sql.Scanner.
func (n *NullStatus) Scan(value any) error {
	text, ok := value.(string)
	n.Status, n.Valid = Status(text), ok
	return nil
}

// Value implements driver.Valuer.
func (n NullStatus) Value() (driver.Value, error) {
	return sql.NullString{String: string(n.Status), Valid: n.Valid}.Value()
}

// Postgres has the scalar types of pgx.
type Postgres struct {
	Text        pgtype.Text        `json:"text" jsonschema:"maxLength=5"`
	Bool        pgtype.Bool        `json:"bool"`
	Int2        pgtype.Int2        `json:"int2"`
	Int4        pgtype.Int4        `json:"int4" jsonschema:"enum=1,enum=2"`
	Int8        pgtype.Int8        `json:"int8"`
	Uint32      pgtype.Uint32      `json:"uint32"`
	Float4      pgtype.Float4      `json:"float4"`
	Float8      pgtype.Float8      `json:"float8"`
	Numeric     pgtype.Numeric     `json:"numeric"`
	Price       pgtype.Numeric     `json:"price" jsonschema:"exclusiveMinimum=0"`
	UUID        pgtype.UUID        `json:"uuid"`
	Date        pgtype.Date        `json:"date"`
	Time        pgtype.Time        `json:"time"`
	Timestamp   pgtype.Timestamp   `json:"timestamp"`
	Timestamptz pgtype.Timestamptz `json:"timestamptz"`
	Interval    pgtype.Interval    `json:"interval"`
}

// Money has decimals and UUIDs.
type Money struct {
	ID     pgtype.UUID         `json:"id" jsonschema:"required"`
	Parent uuid.NullUUID       `json:"parent"`
	Amount decimal.Decimal     `json:"amount"`
	Fee    decimal.NullDecimal `json:"fee" jsonschema:"minimum=0,exclusiveMaximum=100,multipleOf=0.01"`
	Rate   *decimal.Decimal    `json:"rate" jsonschema:"maxLength=6"`
}

// Validated has validator rules on nullable types.
type Validated struct {
	Tenant pgtype.Int8    `json:"tenant"`
	Name   pgtype.Text    `json:"name" validate:"required,max=3"`
	Email  sql.NullString `json:"email" validate:"omitempty,email"`
	Start  pgtype.Time    `json:"start" validate:"required"`
}

// EchoValidated returns its argument.
//
//tool:readonly
//tool:bind tenant tenant
func EchoValidated(in Validated) Validated { return in }

// EchoDay returns its argument.
//
//tool:readonly
func EchoDay(day pgtype.Date) (echoed pgtype.Date, isValid bool) { return day, day.Valid }

// EchoStandard returns its argument.
//
//tool:readonly
func EchoStandard(in Standard) Standard { return in }

// EchoPostgres returns its argument.
//
//tool:readonly
func EchoPostgres(in Postgres) Postgres { return in }

// EchoMoney returns its argument.
//
//tool:readonly
func EchoMoney(in Money) Money { return in }

// ScanPostgres returns the row that pgx scans from PostgreSQL's text for the special values.
//
//tool:readonly
func ScanPostgres() (row Postgres, err error) {
	for target, text := range map[sql.Scanner]string{
		&row.Float4: "NaN", &row.Float8: "-Infinity", &row.Numeric: "NaN", &row.Price: "Infinity",
		&row.Date: "infinity", &row.Timestamp: "-infinity", &row.Timestamptz: "infinity",
		&row.Time: "24:00:00", &row.Interval: "-1 years -2 mons +3 days -04:05:06.5",
	} {
		if err := target.Scan(text); err != nil {
			return row, err
		}
	}
	return row, nil
}
