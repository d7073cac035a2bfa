package cache

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/redrain/redrain/cache/internal/segfile"
)

// manifestName names both the file and its only section.
const manifestName = "manifest"

// manifest is a generation on disk: a segment file with one section of JSON.
//
//	{"number": 42, "built_at": "2026-02-17T12:00:00Z",
//	 "parts": {"catalog": {"revision": "djE6MTc=",
//	   "segments": [{"name": "Y2F0YWxvZw==", "hash": "9f86…", "size": 1873}]}}}
//
// The number grows by one with each generation, and starts from 1 in a folder
// without a readable manifest.
type manifest struct {
	Number  uint64                  `json:"number"`
	BuiltAt time.Time               `json:"built_at"`
	Parts   map[string]manifestPart `json:"parts"`
}

// manifestPart holds names and revisions as bytes, and so in base64: JSON would
// mangle strings that are not UTF-8.
type manifestPart struct {
	Revision []byte            `json:"revision"`
	Segments []manifestSegment `json:"segments"`
}

type manifestSegment struct {
	Name      []byte `json:"name"`
	Hash      string `json:"hash"`
	SizeBytes int64  `json:"size"`
}

func (s *store) readManifest() (manifest, error) {
	data, err := os.ReadFile(filepath.Join(s.dir, manifestName))
	if err != nil {
		return manifest{}, err
	}
	sections, hash, err := segfile.Parse(data)
	if err != nil {
		return manifest{}, err
	}
	if err := segfile.Verify(context.Background(), bytes.NewReader(data), int64(len(data)), hash); err != nil {
		return manifest{}, err
	}
	var m manifest
	err = json.Unmarshal(sections[manifestName], &m)
	return m, err
}

// writeManifest replaces the manifest atomically and durably.
func (s *store) writeManifest(m manifest) error {
	file, err := os.Create(filepath.Join(s.scratch(), manifestName))
	if err != nil {
		return err
	}
	out := segfile.NewWriter(file)
	if err = json.NewEncoder(out.Section(manifestName)).Encode(m); err == nil {
		_, err = out.Finish()
	}
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	if err := os.Rename(file.Name(), filepath.Join(s.dir, manifestName)); err != nil {
		return err
	}
	return syncFolder(s.dir)
}
