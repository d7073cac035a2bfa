//go:build linux

package faults

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

// smallDisk puts a site's data folder on a file system of its own.
func smallDisk(t *testing.T) *site {
	s := newSite(t)
	s.must(os.Mkdir(s.data, 0o700))
	if err := syscall.Mount("tmpfs", s.data, "tmpfs", 0, "size=48m"); err != nil {
		t.Skipf("a full disk needs the right to mount a tmpfs, as root has: %v", err)
	}
	t.Cleanup(func() { s.must(syscall.Unmount(s.data, syscall.MNT_DETACH)) })
	return s.open(campaign)
}

// fill takes all of the disk but some bytes.
func (s *site) fill(roomBytes int64) (makeRoom func()) {
	filler, err := os.Create(filepath.Join(s.data, "filler"))
	s.must(err)
	var size int64
	for block := make([]byte, 1<<20); err == nil; {
		var n int
		n, err = filler.Write(block)
		size += int64(n)
	}
	if !errors.Is(err, syscall.ENOSPC) {
		s.Fatal(err)
	}
	s.must(errors.Join(filler.Truncate(size-roomBytes), filler.Close()))
	return func() { s.must(os.Remove(filler.Name())) }
}

func TestAFullDiskDuringDraws(t *testing.T) {
	s := smallDisk(t)
	v := s.serve()
	c := v.gatherCrowd()
	for range *rounds {
		s.awaitMore("draws are answered", &c.answered, crowdSize)
		makeRoom := s.fill(s.dice.Int64N(256 << 10))
		s.awaitMore("draws get 503", &c.unavailable, 2*crowdSize)
		v.awaitLog("disk is full")
		v.Get(nearA).Want(200, `{}`)
		makeRoom()
	}
	s.awaitMore("draws are answered again", &c.answered, crowdSize)
	c.leave()
	v.audit()
}

func TestACrashOnAFullDisk(t *testing.T) {
	s := smallDisk(t)
	v := s.serve()
	c := v.gatherCrowd()
	s.awaitMore("draws are answered", &c.answered, crowdSize)
	makeRoom := s.fill(0)
	s.awaitMore("draws get 503", &c.unavailable, 2*crowdSize)
	v.kill()
	c.leave()

	v = s.serve()
	v.awaitEdition("Tea")
	makeRoom()
	v.play()
	v.audit()
}

// A clean stop deletes SQLite's side files, for which there is then no room.
func TestAStartOnAFullDisk(t *testing.T) {
	s := smallDisk(t)
	v := s.serve()
	v.awaitEdition("Tea")
	v.terminate()
	v.wantCleanExit()
	makeRoom := s.fill(0)

	v = s.serve()
	v.awaitEdition("Tea")
	v.awaitLog("cannot open the stores")
	makeRoom()
	v.play()
	v.audit()
}

func TestAFullDiskDuringAnImport(t *testing.T) {
	s := smallDisk(t)
	s.run(s.importEdition("old")...)
	v := s.serve()
	v.play()
	makeRoom := s.fill(100<<10 + s.dice.Int64N(100<<10))
	s.refused("disk is full", s.importEdition("new")...)
	v.awaitEdition("old")
	makeRoom()
	s.storedEdition("old")
	s.run(s.importEdition("new")...)
	v.awaitEdition("new")
	v.audit()
}

func TestAFullDiskDuringABuild(t *testing.T) {
	s := smallDisk(t)
	v := s.serve()
	v.play()
	v.kill() // so that the import fits, and its build does not
	s.run(s.importEdition("new")...)
	makeRoom := s.fill(256<<10 + s.dice.Int64N(256<<10))
	v = s.serve()
	v.awaitLog("no space left on device")
	v.awaitEdition("Tea")
	makeRoom()
	v.awaitEdition("new")
	v.awaitLog("segments are up to date again")
	v.audit()
}
