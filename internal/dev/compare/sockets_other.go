//go:build !linux

package main

import (
	"errors"
)

// sockets let this program compile where it cannot run.
type sockets struct{}

var errNeedsLinux = errors.New("the flood needs Linux")

func openSockets() (*sockets, error) { return nil, errNeedsLinux }

func (*sockets) dial(string) (int, error)              { return 0, errNeedsLinux }
func (*sockets) send(int, []byte) error                { return errNeedsLinux }
func (*sockets) receive(func(int, []byte) error) error { return errNeedsLinux }
func (*sockets) close() error                          { return errNeedsLinux }
