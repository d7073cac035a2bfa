package main

import (
	"debug/buildinfo"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

type target struct{ os, arch string }

func parseTargets(names []string) (targets []target, err error) {
	for _, name := range names {
		system, arch, _ := strings.Cut(name, "/")
		if system == "" || arch == "" {
			return nil, fmt.Errorf("%q is not a target; give some such as %s", name, strings.Join(allTargets, " "))
		}
		targets = append(targets, target{system, arch})
	}
	return targets, nil
}

func (t target) env() []string { return []string{"GOOS=" + t.os, "GOARCH=" + t.arch, "CGO_ENABLED=0"} }

// build compiles the program, and names the bundle by the version that `redrain --version` will print.
func (t target) build() (_ bundle, err error) {
	dir, err := os.MkdirTemp("", "redrain-release-")
	if err != nil {
		return bundle{}, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	program := "redrain"
	if t.os == "windows" {
		program += ".exe"
	}
	path := filepath.Join(dir, program)
	if _, err := output(t.env(), "go", "build", "-trimpath", "-buildvcs=true", "-ldflags=-s -w", "-o", path, "."); err != nil {
		return bundle{}, err
	}
	binary, readErr := os.ReadFile(path)
	info, infoErr := buildinfo.ReadFile(path)
	notices, err := t.notices()
	if err := errors.Join(readErr, infoErr, err); err != nil {
		return bundle{}, err
	}
	return bundle{
		name:  strings.Join([]string{"redrain", strings.Trim(info.Main.Version, "()"), t.os, t.arch}, "_"),
		time:  commitTime(info),
		files: []file{{program, 0o755, binary}, {"THIRD_PARTY_NOTICES.txt", 0o644, notices}},
	}, nil
}

// commitTime dates the files, so that one commit always gives the same bytes.
func commitTime(info *buildinfo.BuildInfo) time.Time {
	for _, setting := range info.Settings {
		if at, err := time.Parse(time.RFC3339, setting.Value); setting.Key == "vcs.time" && err == nil {
			return at
		}
	}
	return time.Now()
}

func output(env []string, program string, args ...string) (string, error) {
	cmd := exec.Command(program, args...)
	cmd.Env, cmd.Stderr = append(os.Environ(), env...), os.Stderr
	printed, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s %s: %w", program, args[0], err)
	}
	return string(printed), nil
}
