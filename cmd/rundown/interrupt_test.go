//go:build unix

package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestInterruptLeavesNoTemporaryFile(t *testing.T) {
	log, out := filepath.Join(t.TempDir(), "big.jsonl"), t.TempDir()
	writeFile(log, claudeLog(alpha, 1, "/src", "Go", strings.Repeat(`token: a\n`, 5_000_000)))
	command := rundown(t, "export", log, "--full", "-o", filepath.Join(out, "big.md"))
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(time.Millisecond) {
		if entries, _ := os.ReadDir(out); len(entries) > 0 {
			break
		}
	}
	command.Process.Signal(os.Interrupt)
	ended := command.Wait() == nil
	if _, err := os.Stat(filepath.Join(out, "big.md")); ended && err == nil {
		t.Skip("the export ended before the signal came")
	}
	if entries, _ := os.ReadDir(out); len(entries) > 0 || command.ProcessState.ExitCode() != 130 {
		t.Errorf("exit status %d, leaving %v", command.ProcessState.ExitCode(), entries)
	}
}
