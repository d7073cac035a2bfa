//go:build linux

package faults

import (
	"bytes"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/redrain/redrain/internal/app/cluster"
	"github.com/redrain/redrain/internal/dev/apptest"
)

// damages each harm one segment file.
var damages = map[string]func(s *site, path string, sound []byte) error{
	"deleted": func(_ *site, path string, _ []byte) error { return os.Remove(path) },
	"emptied": func(_ *site, path string, _ []byte) error { return os.Truncate(path, 0) },
	"truncated": func(s *site, path string, sound []byte) error {
		return os.Truncate(path, s.dice.Int64N(int64(len(sound))))
	},
	"corrupt": func(s *site, path string, sound []byte) error {
		file, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		at := s.dice.IntN(len(sound))
		_, err = file.WriteAt(bytes.Repeat([]byte{^sound[at]}, min(4096, len(sound)-at)), int64(at))
		return errors.Join(err, file.Close())
	},
}

// mapTargets between them read every kind of segment.
var mapTargets = []string{nearA, "/v1/nearby?lat=31.25&lng=121.45&radius=2000", "/v1/district?" + apptest.NearA}

// readMap returns what does not change from one moment to the next.
func (v *server) readMap() (answers []string) {
	for _, target := range mapTargets {
		answer := v.Get(target)
		answers = append(answers, http.StatusText(answer.Status)+answer.Text("points")+answer.Text("id"))
	}
	return answers
}

// readSegments returns the files by path.
func (s *site) readSegments() map[string][]byte {
	files := map[string][]byte{}
	for _, path := range s.segments() {
		data, err := os.ReadFile(path)
		s.must(err)
		files[path] = data
	}
	return files
}

func (v *server) awaitRepair(files map[string][]byte, answers []string) {
	v.site.Helper()
	v.await("the files and the answers are as before", func() bool {
		right := slices.Equal(v.readMap(), answers) // first, so that the damage is read
		for path, sound := range files {
			data, err := os.ReadFile(path)
			right = right && err == nil && bytes.Equal(data, sound)
		}
		return right
	})
}

func TestDamagedSegmentsAreRebuilt(t *testing.T) {
	t.Parallel()
	for name, damage := range damages {
		t.Run(name, func(t *testing.T) {
			s := newSite(t).open(campaign)
			s.run(s.importEdition("many")...)
			v := s.serve()
			v.play()
			files, answers := s.readSegments(), v.readMap()
			harm := func(paths ...string) {
				for _, path := range paths {
					s.must(damage(s, path, files[path]))
				}
			}

			all := s.segments()
			for _, i := range s.dice.Perm(len(all))[:min(*rounds-1, len(all))] {
				harm(all[i])
				v.awaitRepair(files, answers)
			}
			harm(all...)
			v.awaitRepair(files, answers)
			v.awaitLog("a segment is damaged and will be rebuilt")

			v.kill()
			harm(all...)
			v = s.serve()
			if first := v.readMap(); !slices.Equal(first, answers) {
				t.Errorf("after a restart the map is %.300q", first)
			}
			v.awaitRepair(files, answers)
			v.audit()
		})
	}
}

// Draws, the heartbeat, the collector, the builder and a follower's first
// question all meet pages that are gone.
func TestEveryReaderSurvivesATruncation(t *testing.T) {
	const secret = "a secret for the cluster"
	s := newSite(t, "REDRAIN_CLUSTER_SECRET="+secret).open(campaign)
	s.serve().kill()
	v := s.serve() // which has not yet decoded the districts, nor made an offer
	c := v.gatherCrowd()
	s.awaitMore("draws are answered", &c.answered, crowdSize)
	for _, path := range s.segments() {
		s.must(os.Truncate(path, 0))
	}
	offer, err := cluster.Secret(secret).Client().Get(v.URL + cluster.Root + "/generation")
	s.must(err)
	s.must(offer.Body.Close())
	if offer.StatusCode != http.StatusOK && offer.StatusCode != http.StatusServiceUnavailable {
		t.Errorf("a follower is told %s", offer.Status)
	}
	v.readMap()
	v.awaitLog("serving nothing until a corrupt segment is rebuilt")
	s.run(s.importEdition("new")...)
	v.awaitEdition("new")
	v.Get("/v1/district?"+apptest.NearA).Want(200, `{"id":"east"}`)
	s.awaitMore("draws are answered again", &c.answered, crowdSize)
	c.leave()
	v.audit()
}

func TestTheSegmentFolderIsDeleted(t *testing.T) {
	s := newSite(t).open(campaign)
	v := s.serve()
	v.play()
	files, answers := s.readSegments(), v.readMap()
	s.must(os.RemoveAll(filepath.Join(s.data, "segments")))
	v.awaitRepair(files, answers)
	s.refused("another server is using", serve...)
	v.audit()
}
