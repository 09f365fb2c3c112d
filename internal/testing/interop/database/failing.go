package database

// Failing has tools that return an undeclared error.
type Failing struct {
	Err        error
	WriteCount int
}

// ReadRow returns f.Err.
//
//tool:readonly
func (f *Failing) ReadRow() error { return f.Err }

// WriteRow counts its calls and returns f.Err.
//
//tool:mutating
func (f *Failing) WriteRow() error {
	f.WriteCount++
	return f.Err
}
