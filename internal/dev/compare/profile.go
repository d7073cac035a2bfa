package main

import (
	"errors"
	"fmt"
	"log"
	"math"
	"os"
	"time"

	"golang.org/x/sync/errgroup"
)

// profile runs a side once more, and keeps the CPU profile of redrain, if that is its first server.
func (l *lab) profile(s *side) error {
	return l.profileUnder(s, func(duration time.Duration) error {
		_, err := s.drive(l.ctx, duration)
		return err
	})
}

// profileUnder is profile for a load other than the side's own.
func (l *lab) profileUnder(s *side, drive func(time.Duration) error) error {
	if l.Profiles == "" || s.servers[0].adminAddress == "" {
		return nil
	}
	seconds := int(math.Ceil(l.Duration.Seconds()))
	var load errgroup.Group
	load.Go(func() error { return drive(time.Duration(seconds) * time.Second) })
	admin := server{address: s.servers[0].adminAddress}
	profile, err := admin.get(fmt.Sprint("/debug/pprof/profile?seconds=", seconds))
	if err := errors.Join(err, load.Wait()); err != nil {
		return err
	}
	file, err := os.CreateTemp(l.Profiles, "*.pprof")
	if err != nil {
		return err
	}
	log.Printf("%s is profiled in %s", s.name, file.Name())
	_, err = file.Write(profile)
	return errors.Join(err, file.Close())
}
