// Package paths applies --map-path to the paths that a job touches.
package paths

import (
	"fmt"
	"runtime"
	"strings"
)

// Map is a list of prefix replacements. Its zero value changes nothing.
type Map []Rule

// Rule replaces the text prefix Old with New.
type Rule struct{ Old, New string }

// ParseRule reads OLD=NEW.
func ParseRule(text string) (Rule, error) {
	old, replacement, found := strings.Cut(text, "=")
	if !found || old == "" {
		return Rule{}, fmt.Errorf("%q is not of the form OLD=NEW", text)
	}
	return Rule{Old: old, New: replacement}, nil
}

// Resolve returns where path is on this machine. The longest matching rule applies, once, with \ and / alike.
func (m Map) Resolve(path string) (string, error) {
	slashed := slash(path)
	var best Rule
	for _, rule := range m {
		if len(rule.Old) > len(best.Old) && strings.HasPrefix(slashed, slash(rule.Old)) {
			best = rule
		}
	}
	if best.Old != "" {
		return best.New + slashed[len(best.Old):], nil
	}
	if IsWindows(path) && runtime.GOOS != "windows" {
		return "", fmt.Errorf("%s is a Windows path: say where it is on this machine with --map-path '%s=FOLDER/'",
			path, slashed[:max(strings.LastIndexByte(slashed, '/')+1, 2)])
	}
	return path, nil
}

// IsWindows reports whether path starts with a drive letter or names a network share.
func IsWindows(path string) bool {
	drive := len(path) >= 2 && path[1] == ':' && path[0]|0x20 >= 'a' && path[0]|0x20 <= 'z'
	return drive || strings.HasPrefix(path, `\\`)
}

// IsS3 reports whether path names an object in S3.
func IsS3(path string) bool { return strings.HasPrefix(path, "s3://") }

func slash(path string) string { return strings.ReplaceAll(path, `\`, "/") }
