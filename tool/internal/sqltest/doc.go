// Package sqltest tests sqlstore and pgxstore on real databases. It is a module of
// its own, so that no published module requires a driver for its tests.
package sqltest
