// Release builds the archives that users download. Run it at the top of a clone:
//
//	go run ./internal/dev/release [-out DIR] [OS/ARCH...]
package main

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"
)

var allTargets = []string{"linux/amd64", "linux/arm64", "darwin/amd64", "darwin/arm64", "windows/amd64"}

func main() {
	log.SetFlags(0)
	out := flag.String("out", "dist", "the `folder` for the archives and their checksums")
	flag.Parse()
	targets := flag.Args()
	if len(targets) == 0 {
		targets = allTargets
	}
	if err := release(*out, targets); err != nil {
		log.Fatal("release: ", err)
	}
}

func release(out string, names []string) error {
	targets, err := parseTargets(names)
	if err != nil {
		return err
	}
	manual, err := readManual()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(out, 0o750); err != nil {
		return err
	}
	var sums strings.Builder
	for _, t := range targets {
		log.Printf("building for %s/%s", t.os, t.arch)
		b, err := t.build()
		if err != nil {
			return err
		}
		b.files = append(b.files, manual...)
		name, data, err := b.pack(t.os)
		if err != nil {
			return err
		}
		if err := publish(filepath.Join(out, name), data); err != nil {
			return err
		}
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(data), name)
	}
	return publish(filepath.Join(out, "SHA256SUMS"), []byte(sums.String()))
}

func publish(path string, data []byte) error {
	if err := os.WriteFile(path, data, 0o644); err != nil {
		return err
	}
	fmt.Println(path)
	return nil
}

// readManual asks git for the files, so that nothing that merely lies in the folder is given out.
func readManual() (files []file, err error) {
	list, err := output(nil, "git", "ls-files", "-z", "--error-unmatch", "LICENSE", "README.md", "README.zh.md", "CONTRIBUTING.md", "docs")
	if err != nil {
		return nil, fmt.Errorf("run this at the top of a clone: %w", err)
	}
	for name := range strings.SplitSeq(strings.TrimSuffix(list, "\x00"), "\x00") {
		data, err := os.ReadFile(name)
		if err != nil {
			return nil, err
		}
		files = append(files, file{name, 0o644, data})
	}
	return files, nil
}
