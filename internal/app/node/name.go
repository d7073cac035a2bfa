package node

import (
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// nameOf tells a server from all others, and stays the same when it restarts,
// so that it takes its own work back at once. Only one server uses a folder.
// The host and the path go in too, in case someone has copied the folder.
func nameOf(dataDir string) (string, error) {
	path, err := filepath.Abs(filepath.Join(dataDir, "node-id"))
	if err != nil {
		return "", err
	}
	id, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(id) == 0 {
		id = []byte(rand.Text())
		err = os.WriteFile(path, id, 0o600)
	}
	host, hostErr := os.Hostname()
	sum := sha256.Sum256(append(id, host+path...))
	return fmt.Sprintf("%.40s-%x", host, sum[:6]), errors.Join(err, hostErr)
}
