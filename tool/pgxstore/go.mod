module github.com/toolgen/toolgen/tool/pgxstore

go 1.27.0

require (
	github.com/jackc/pgx/v5 v5.14.1
	github.com/toolgen/toolgen v0.0.0-00010101000000-000000000000
)

require (
	github.com/jackc/pgpassfile v1.0.0 // indirect
	github.com/jackc/pgservicefile v0.0.0-20240606120523-5a60cdf6a761 // indirect
	github.com/jackc/puddle/v2 v2.2.4 // indirect
	golang.org/x/sync v0.25.0 // indirect
	golang.org/x/text v0.45.0 // indirect
)

replace github.com/toolgen/toolgen => ../..
