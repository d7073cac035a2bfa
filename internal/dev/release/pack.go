package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"time"
)

type file struct {
	name string // with forward slashes
	mode fs.FileMode
	data []byte
}

// bundle unpacks into one folder of its name.
type bundle struct {
	name  string
	time  time.Time
	files []file
}

// pack makes the kind of archive that a system opens without further tools.
func (b bundle) pack(system string) (name string, data []byte, err error) {
	suffix, write := ".tar.gz", b.writeTarGz
	if system == "windows" {
		suffix, write = ".zip", b.writeZip
	}
	var archive bytes.Buffer
	err = write(&archive)
	return b.name + suffix, archive.Bytes(), err
}

func (b bundle) writeTarGz(w io.Writer) error {
	compressed := gzip.NewWriter(w)
	archive := tar.NewWriter(compressed)
	for _, f := range b.files {
		header := &tar.Header{Name: b.name + "/" + f.name, Mode: int64(f.mode), Size: int64(len(f.data)), ModTime: b.time}
		if err := archive.WriteHeader(header); err != nil {
			return err
		}
		if _, err := archive.Write(f.data); err != nil {
			return err
		}
	}
	return errors.Join(archive.Close(), compressed.Close())
}

func (b bundle) writeZip(w io.Writer) error {
	archive := zip.NewWriter(w)
	for _, f := range b.files {
		header := &zip.FileHeader{Name: b.name + "/" + f.name, Method: zip.Deflate, Modified: b.time}
		header.SetMode(f.mode)
		entry, err := archive.CreateHeader(header)
		if err != nil {
			return err
		}
		if _, err := entry.Write(f.data); err != nil {
			return err
		}
	}
	return archive.Close()
}
