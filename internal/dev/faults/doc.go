// Package faults holds only tests, for Linux. They do to the real binary what a
// bad night does, and then check that nothing acknowledged is lost and that
// verify passes. A longer run, or another one:
//
//	go test ./internal/dev/faults -v -timeout 1h -run Kill -rounds 200 -seed 7
package faults
