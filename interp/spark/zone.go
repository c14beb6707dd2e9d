package spark

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"os"
	"strings"
	"time"
)

// zone is the driver's time zone. Rules tells whether a worker has the same one.
type zone struct {
	Name  string
	Rules uint32
}

func localZone() zone {
	name, set := os.LookupEnv("TZ")
	if !set {
		name, _ = os.Readlink("/etc/localtime")
	}
	if _, inDatabase, found := strings.Cut(name, "zoneinfo/"); found {
		name = inDatabase
	}
	return zone{Name: strings.TrimPrefix(name, ":"), Rules: rulesOf(time.Local)}
}

// rulesOf hashes the offset in each week from 1900 to 2037.
func rulesOf(location *time.Location) uint32 {
	var offsets []byte
	for at := time.Date(1900, 1, 1, 0, 0, 0, 0, time.UTC); at.Year() < 2038; at = at.Add(7 * 24 * time.Hour) {
		_, offset := at.In(location).Zone()
		offsets = binary.AppendVarint(offsets, int64(offset))
	}
	return crc32.ChecksumIEEE(offsets)
}

// adopt makes the zone that of this process, since Java can ask for its name too.
func (z zone) adopt() error {
	if location, err := time.LoadLocation(z.Name); err == nil && z.Name != "" && localZone().Name != z.Name {
		time.Local = location
		_ = os.Setenv("TZ", z.Name)
	}
	if rulesOf(time.Local) != z.Rules {
		return fmt.Errorf("an executor lacks the driver's rules for the time zone %q: install the same tzdata there, and set TZ on the driver", z.Name)
	}
	return nil
}
