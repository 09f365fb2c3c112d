// Package validator has argument types with every translated rule of go-playground/validator.
// Its tests compare their generated decoders with that library.
package validator

import (
	"encoding/hex"
	"time"
)

//go:generate go tool toolgen

// Every field has omitempty in its json tag, so only its rules can make it required.

type (
	label string
	level int8
)

// UUID stands for the type of a UUID library.
type UUID [16]byte

func (u UUID) String() string {
	s := hex.EncodeToString(u[:])
	return s[:8] + "-" + s[8:12] + "-" + s[12:16] + "-" + s[16:20] + "-" + s[20:]
}

// Strings has each rule on the content of a string.
type Strings struct {
	Alpha           string `json:",omitempty" validate:"alpha"`
	Alphaspace      string `json:",omitempty" validate:"alphaspace"`
	Alphanum        string `json:",omitempty" validate:"alphanum"`
	Alphanumspace   string `json:",omitempty" validate:"alphanumspace"`
	Ascii           string `json:",omitempty" validate:"ascii"`
	Printascii      string `json:",omitempty" validate:"printascii"`
	Number          string `json:",omitempty" validate:"number"`
	Numeric         string `json:",omitempty" validate:"numeric"`
	Hexadecimal     string `json:",omitempty" validate:"hexadecimal"`
	Hexcolor        string `json:",omitempty" validate:"hexcolor"`
	E164            string `json:",omitempty" validate:"e164"`
	Latitude        string `json:",omitempty" validate:"latitude"`
	Longitude       string `json:",omitempty" validate:"longitude"`
	Uuid            string `json:",omitempty" validate:"uuid"`
	UuidRfc4122     string `json:",omitempty" validate:"uuid_rfc4122"`
	Uuid3           string `json:",omitempty" validate:"uuid3"`
	Uuid3Rfc4122    string `json:",omitempty" validate:"uuid3_rfc4122"`
	Uuid4           string `json:",omitempty" validate:"uuid4"`
	Uuid4Rfc4122    string `json:",omitempty" validate:"uuid4_rfc4122"`
	Uuid5           string `json:",omitempty" validate:"uuid5"`
	Uuid5Rfc4122    string `json:",omitempty" validate:"uuid5_rfc4122"`
	Uuid7           string `json:",omitempty" validate:"uuid7"`
	Md5             string `json:",omitempty" validate:"md5"`
	Sha256          string `json:",omitempty" validate:"sha256"`
	Sha384          string `json:",omitempty" validate:"sha384"`
	Sha512          string `json:",omitempty" validate:"sha512"`
	Mongodb         string `json:",omitempty" validate:"mongodb"`
	EthAddr         string `json:",omitempty" validate:"eth_addr"`
	Base64          string `json:",omitempty" validate:"base64"`
	Base64url       string `json:",omitempty" validate:"base64url"`
	Jwt             string `json:",omitempty" validate:"jwt"`
	DnsRfc1035Label string `json:",omitempty" validate:"dns_rfc1035_label"`
	Email           string `json:",omitempty" validate:"email"`
	Url             string `json:",omitempty" validate:"url"`
	HttpUrl         string `json:",omitempty" validate:"http_url"`
	HttpsUrl        string `json:",omitempty" validate:"https_url"`
	Uri             string `json:",omitempty" validate:"uri"`
	Hostname        string `json:",omitempty" validate:"hostname"`
	HostnameRfc1123 string `json:",omitempty" validate:"hostname_rfc1123"`
	HostnamePort    string `json:",omitempty" validate:"hostname_port"`
	Fqdn            string `json:",omitempty" validate:"fqdn"`
	Ip              string `json:",omitempty" validate:"ip"`
	Ipv4            string `json:",omitempty" validate:"ipv4"`
	Ipv6            string `json:",omitempty" validate:"ipv6"`
	Cidr            string `json:",omitempty" validate:"cidr"`
	Mac             string `json:",omitempty" validate:"mac"`
	Lowercase       string `json:",omitempty" validate:"lowercase"`
	Uppercase       string `json:",omitempty" validate:"uppercase"`
	Alphaunicode    string `json:",omitempty" validate:"alphaunicode"`
	Alphanumunicode string `json:",omitempty" validate:"alphanumunicode"`
	Boolean         string `json:",omitempty" validate:"boolean"`
	Json            string `json:",omitempty" validate:"json"`
	Ulid            string `json:",omitempty" validate:"ulid"`
	Semver          string `json:",omitempty" validate:"semver"`
	Timezone        string `json:",omitempty" validate:"timezone"`
	Iso31661Alpha2  string `json:",omitempty" validate:"iso3166_1_alpha2"`
	Iso31661Alpha3  string `json:",omitempty" validate:"iso3166_1_alpha3"`
	Iso4217         string `json:",omitempty" validate:"iso4217"`
	Contains        string `json:",omitempty" validate:"contains=a."`
	Excludes        string `json:",omitempty" validate:"excludes=@"`
	Containsrune    string `json:",omitempty" validate:"containsrune=é"`
	Excludesrune    string `json:",omitempty" validate:"excludesrune=é"`
	Containsany     string `json:",omitempty" validate:"containsany=@:0x2C"`
	Excludesall     string `json:",omitempty" validate:"excludesall=0x7C-"`
	Startswith      string `json:",omitempty" validate:"startswith=http"`
	Startsnotwith   string `json:",omitempty" validate:"startsnotwith=a"`
	Endswith        string `json:",omitempty" validate:"endswith=.com"`
	Endsnotwith     string `json:",omitempty" validate:"endsnotwith=c"`
	EqIgnoreCase    string `json:",omitempty" validate:"eq_ignore_case=ABC"`
	NeIgnoreCase    string `json:",omitempty" validate:"ne_ignore_case=abc"`
	Oneofci         string `json:",omitempty" validate:"oneofci=ABC de"`
	Datetime        string `json:",omitempty" validate:"datetime=2006-01-02"`
	Timestamp       string `json:",omitempty" validate:"datetime=2006-01-02T15:04:05Z07:00"`
	Clock           string `json:",omitempty" validate:"datetime=15:04"`
}

// Scalars has comparisons, omit rules and alternatives.
type Scalars struct {
	Required          string        `json:",omitempty" validate:"required"`
	RequiredPointer   *string       `json:",omitempty" validate:"required"`
	RequiredInt       int           `json:",omitempty" validate:"required"`
	RequiredUint      uint8         `json:",omitempty" validate:"required"`
	RequiredFloat     float64       `json:",omitempty" validate:"required,gte=0"`
	RequiredBool      bool          `json:",omitempty" validate:"required"`
	RequiredTime      time.Time     `json:",omitempty" validate:"required"`
	RequiredAny       any           `json:",omitempty" validate:"required"`
	RequiredUUID      UUID          `json:",omitempty" validate:"required,uuid4"`
	RequiredOneOf     int           `json:",omitempty" validate:"required,oneof=0 1 2"`
	Length            string        `json:",omitempty" validate:"min=2,max=4"`
	ExactLength       label         `json:",omitempty" validate:"len=3"`
	OpenLength        string        `json:",omitempty" validate:"gt=1,lt=4"`
	Equal             string        `json:",omitempty" validate:"eq=abc"`
	NotEqual          string        `json:",omitempty" validate:"ne=abc"`
	OneOf             label         `json:",omitempty" validate:"oneof=abc 'a b' DE"`
	NoneOf            string        `json:",omitempty" validate:"noneof=abc DE"`
	IntOneOf          level         `json:",omitempty" validate:"oneof=1 02 3 300"`
	Range             int           `json:",omitempty" validate:"min=-1,max=0x3"`
	OpenRange         int64         `json:",omitempty" validate:"gt=0,lt=3"`
	Tightened         int           `json:",omitempty" validate:"min=1,gte=2,max=90,lte=3"`
	OutOfType         level         `json:",omitempty" validate:"min=-300,max=300,ne=200"`
	IntEqual          uint          `json:",omitempty" validate:"eq=2"`
	IntNotEqual       int           `json:",omitempty" validate:"ne=2"`
	Float             float32       `json:",omitempty" validate:"gt=0.1,lte=2.5"`
	BoolEqual         bool          `json:",omitempty" validate:"eq=false"`
	BoolNotEqual      bool          `json:",omitempty" validate:"ne=false"`
	Numeric           float64       `json:",omitempty" validate:"numeric,latitude"`
	Longitude         int           `json:",omitempty" validate:"longitude"`
	Port              uint32        `json:",omitempty" validate:"port"`
	Duration          time.Duration `json:",omitempty" validate:"gte=1s,lt=1m"`
	DurationEqual     time.Duration `json:",omitempty" validate:"omitempty,eq=1s"`
	Future            time.Time     `json:",omitempty" validate:"gt"`
	Past              *time.Time    `json:",omitempty" validate:"omitempty,lte"`
	OmitEmpty         string        `json:",omitempty" validate:"omitempty,min=3"`
	OmitEmptyEnum     string        `json:",omitempty" validate:"omitempty,oneof=abc DE"`
	OmitEmptyInt      int           `json:",omitempty" validate:"omitempty,min=1,max=3"`
	OmitEmptyBool     bool          `json:",omitempty" validate:"omitempty,eq=true"`
	OmitEmptyEmail    label         `json:",omitempty" validate:"omitempty,email"`
	OmitEmptyPointer  *int          `json:",omitempty" validate:"omitempty,min=1"`
	OmitNil           *string       `json:",omitempty" validate:"omitnil,min=1"`
	OmitNilValue      int           `json:",omitempty" validate:"omitnil,min=1"`
	OmitZero          *int          `json:",omitempty" validate:"omitzero,min=2"`
	OmitZeroString    *string       `json:",omitempty" validate:"omitzero,alpha"`
	OmitLast          int           `json:",omitempty" validate:"min=1,omitempty"`
	PointerRule       *int          `json:",omitempty" validate:"max=2"`
	TwoPatterns       string        `json:",omitempty" validate:"alphanum,startswith=a"`
	TwoFormats        string        `json:",omitempty" validate:"email,uuid"`
	PatternOrPattern  string        `json:",omitempty" validate:"alpha|number"`
	EnumOrEnum        string        `json:",omitempty" validate:"eq=abc|eq=DE"`
	EmptyOrEmail      string        `json:",omitempty" validate:"len=0|email"`
	MixedAlternatives label         `json:",omitempty" validate:"ipv4|uuid|contains=@,max=40"`
	IntAlternatives   int           `json:",omitempty" validate:"lt=0|gt=2|eq=1"`
	Skipped           int           `json:",omitempty" validate:"-"`
	TwoTags           int           `json:",omitempty" validate:"omitempty,min=2" binding:"max=3"`
	SecondTagRequires string        `json:",omitempty" validate:"omitempty,alpha" binding:"required"`
}

// Item is an element or a nested struct.
type Item struct {
	ID   int    `json:",omitempty" validate:"gt=0"`
	Name string `json:",omitempty" validate:"omitempty,max=3"`
}

// Note has a valid zero value.
type Note struct {
	Text string `json:",omitempty" validate:"max=3"`
}

// Tree is recursive.
type Tree struct {
	Value    int    `json:",omitempty" validate:"gte=0"`
	Children []Tree `json:",omitempty" validate:"dive"`
}

// Collections has rules on lists, maps and structs.
type Collections struct {
	Required     []int          `json:",omitempty" validate:"required"`
	Size         []int          `json:",omitempty" validate:"min=1,max=2"`
	OmitEmpty    []int          `json:",omitempty" validate:"omitempty,min=1"`
	OmitZero     []int          `json:",omitempty" validate:"omitzero,min=2"`
	Bytes        []byte         `json:",omitempty" validate:"required,max=2"`
	MapSize      map[string]int `json:",omitempty" validate:"gt=0,lt=3"`
	Unique       []int          `json:",omitempty" validate:"unique"`
	UniqueFloats []float32      `json:",omitempty" validate:"unique"`
	//tool:nolint foreign-tag
	UniqueStructs        []Note           `json:",omitempty" validate:"unique"`
	UniqueField          []*Item          `json:",omitempty" validate:"unique=ID,dive"`
	UniqueValues         map[string]int   `json:",omitempty" validate:"unique"`
	Dive                 []string         `json:",omitempty" validate:"max=2,dive,required,max=3"`
	DiveOmitEmpty        []string         `json:",omitempty" validate:"dive,omitempty,alpha"`
	DivePointers         []*int           `json:",omitempty" validate:"dive,min=1"`
	DiveOptionalPointers []*int           `json:",omitempty" validate:"dive,omitempty,min=1"`
	DiveTwice            [][]int          `json:",omitempty" validate:"dive,min=1,dive,gt=0"`
	DiveArray            [2]int           `json:",omitempty" validate:"dive,gt=0"`
	DiveAny              map[string]any   `json:",omitempty" validate:"dive,required"`
	Keys                 map[string]int   `json:",omitempty" validate:"dive,keys,min=2,lowercase,endkeys,gt=0"`
	IntKeys              map[int]Item     `json:",omitempty" validate:"dive,keys,gt=0,endkeys"`
	DiveStructs          []Item           `json:",omitempty" validate:"dive"`
	DiveMap              map[string]*Item `json:",omitempty" validate:"dive"`
	//tool:nolint foreign-tag
	NoDive          []Item `json:",omitempty" validate:"max=2"`
	Nested          Item   `json:",omitempty"`
	NestedValid     Note   `json:",omitempty"`
	NestedPointer   *Item  `json:",omitempty"`
	RequiredPointer *Item  `json:",omitempty" validate:"required"`
	OmittedStruct   Item   `json:",omitempty" validate:"omitempty"`
	StructOnly      Item   `json:",omitempty" validate:"structonly"`
	SkippedStruct   Item   `json:",omitempty" validate:"-"`
	Recursive       *Tree  `json:",omitempty"`
}

// Comparisons has rules that refer to other fields.
type Comparisons struct {
	Low       int   `json:",omitempty"`
	High      *int  `json:",omitempty" validate:"omitempty,gtfield=Low"`
	Equal     level `json:",omitempty" validate:"omitempty,eqfield=Other"`
	Other     int8  `json:",omitempty"`
	Limit     int   `json:",omitempty" validate:"omitempty,ltefield=High"`
	Different int   `json:",omitempty" validate:"nefield=High"`
}

// Periods has rules that refer to other fields.
type Periods struct {
	Start time.Time  `json:",omitempty"`
	End   *time.Time `json:",omitempty" validate:"omitnil,gtefield=Start"`
	Short string     `json:",omitempty" validate:"omitempty,ltfield=Long"`
	Long  string     `json:",omitempty"`
}

// RequiredFields has rules that refer to other fields.
type RequiredFields struct {
	Kind       *int   `json:",omitempty"`
	Flag       bool   `json:",omitempty"`
	If         string `json:",omitempty" validate:"required_if=Kind 1 Flag true"`
	Unless     *int   `json:",omitempty" validate:"required_unless=Kind 2 Flag false,omitempty,min=1"`
	With       []int  `json:",omitempty" validate:"required_with=Kind Flag"`
	WithAll    int    `json:",omitempty" validate:"required_with_all=Kind Flag"`
	Without    int    `json:",omitempty" validate:"required_without=Kind Flag"`
	WithoutAll int    `json:",omitempty" validate:"required_without_all=Kind Flag"`
}

// ExcludedFields has rules that refer to other fields.
type ExcludedFields struct {
	Kind       *int `json:",omitempty"`
	Flag       bool `json:",omitempty"`
	If         *int `json:",omitempty" validate:"excluded_if=Kind 2"`
	Unless     bool `json:",omitempty" validate:"excluded_unless=Kind 1"`
	With       bool `json:",omitempty" validate:"excluded_with=Kind Flag"`
	WithAll    bool `json:",omitempty" validate:"excluded_with_all=Kind Flag"`
	Without    bool `json:",omitempty" validate:"excluded_without=Kind Flag"`
	WithoutAll bool `json:",omitempty" validate:"excluded_without_all=Kind Flag"`
}

// Order is a typical request, for the benchmark.
type Order struct {
	CustomerID string `json:"customer_id" validate:"required,uuid"`
	Email      string `json:"email" validate:"required,email"`
	Currency   string `json:"currency" validate:"oneof=EUR USD"`
	Cents      int64  `json:"cents" validate:"gt=0"`
	Comment    string `json:"comment" validate:"omitempty,max=200"`
	Items      []Item `json:"items" validate:"min=1,dive"`
}

// CheckStrings accepts valid arguments.
//
//tool:readonly
func CheckStrings(Strings) error { return nil }

// CheckScalars accepts valid arguments.
//
//tool:readonly
func CheckScalars(Scalars) error { return nil }

// CheckCollections accepts valid arguments.
//
//tool:readonly
func CheckCollections(Collections) error { return nil }

// CheckComparisons accepts valid arguments.
//
//tool:readonly
func CheckComparisons(Comparisons) error { return nil }

// CheckPeriods accepts valid arguments.
//
//tool:readonly
func CheckPeriods(Periods) error { return nil }

// CheckRequiredFields accepts valid arguments.
//
//tool:readonly
func CheckRequiredFields(RequiredFields) error { return nil }

// CheckExcludedFields accepts valid arguments.
//
//tool:readonly
func CheckExcludedFields(ExcludedFields) error { return nil }

// CheckOrder accepts valid arguments.
//
//tool:readonly
func CheckOrder(Order) error { return nil }
