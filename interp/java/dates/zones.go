package dates

import (
	_ "embed" // the names of zones
	"os"
	"strconv"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // zones must not depend on what is installed
)

var zones boundedCache[string, *time.Location]

// legacyZone returns the region behind one of Java's three-letter ids.
func legacyZone(id string) string {
	const pairs = " ACT=Australia/Darwin AET=Australia/Sydney AGT=America/Argentina/Buenos_Aires ART=Africa/Cairo" +
		" AST=America/Anchorage BET=America/Sao_Paulo BST=Asia/Dhaka CAT=Africa/Harare CNT=America/St_Johns" +
		" CST=America/Chicago CTT=Asia/Shanghai EAT=Africa/Addis_Ababa ECT=Europe/Paris" +
		" IET=America/Indiana/Indianapolis IST=Asia/Kolkata JST=Asia/Tokyo MIT=Pacific/Apia NET=Asia/Yerevan" +
		" NST=Pacific/Auckland PLT=Asia/Karachi PNT=America/Phoenix PRT=America/Puerto_Rico PST=America/Los_Angeles" +
		" SST=Pacific/Guadalcanal VST=Asia/Ho_Chi_Minh "
	_, rest, _ := strings.Cut(pairs, " "+id+"=")
	region, _, _ := strings.Cut(rest, " ")
	return region
}

// Region finds a zone of the time zone database by its id, such as Europe/Paris.
func Region(id string) (zone *time.Location, found bool) {
	if zone, found = zones.get(id); found {
		return zone, zone != nil
	}
	id = strings.Clone(id)
	if id != "" && id != "Local" {
		zone, _ = time.LoadLocation(id) // nil for an unknown id
	}
	zones.put(id, zone, maxTables)
	return zone, zone != nil
}

// Zone is TimeZone.getTimeZone: it takes a region, a three-letter id or GMT+hh:mm, and gives GMT for anything else.
// The second result is the id as Java reports it.
func Zone(id string) (zone *time.Location, canonical string) {
	if offset, ok := customOffset(id); ok {
		zone = FixedZone(offset)
		return zone, zone.String()
	}
	if zone, found := Region(id); found {
		return zone, zone.String()
	}
	if region := legacyZone(id); region != "" {
		zone, _ = Region(region)
		return zone, strings.Clone(id)
	}
	return Zone("GMT")
}

func customOffset(id string) (offset int64, ok bool) {
	if len(id) < 5 || id[:3] != "GMT" || id[3] != '+' && id[3] != '-' {
		return 0, false
	}
	hourText, minuteText, colon := strings.Cut(id[4:], ":")
	if n := len(hourText); !colon && n > 2 {
		hourText, minuteText = hourText[:n-2], hourText[n-2:]
	} else if !colon {
		minuteText = "00"
	}
	hours, hourErr := strconv.ParseUint(hourText, 10, 8)
	minutes, minuteErr := strconv.ParseUint(minuteText, 10, 8)
	offset = int64(hours*Hour + minutes*Minute)
	if id[3] == '-' {
		offset = -offset
	}
	return offset, hourErr == nil && minuteErr == nil && len(minuteText) == 2 && hours < 24 && minutes < 60
}

var fixedZones boundedCache[int64, *time.Location]

// FixedZone returns the zone that is always offset milliseconds ahead of UTC. Its name is like GMT+01:00.
func FixedZone(offset int64) *time.Location {
	zone, found := fixedZones.get(offset)
	if !found {
		zone = time.FixedZone(string(appendOffset([]byte("GMT"), offset, "+hh:mm")), int(offset/Second))
		fixedZones.put(offset, zone, maxTables)
	}
	return zone
}

var systemZoneID = sync.OnceValue(func() string {
	target, _ := os.Readlink("/etc/localtime") // without the link, the offset names the zone
	_, id, _ := strings.Cut(target, "zoneinfo/")
	return id
})

// ZoneID returns the id of a zone, also of the process's own.
func ZoneID(zone *time.Location) string {
	id := zone.String()
	if id != "Local" {
		return id
	}
	if id = systemZoneID(); id != "" {
		return id
	}
	if offset := RawOffset(zone); offset != 0 {
		return FixedZone(offset).String()
	}
	return "UTC"
}

// zoneNamesText has a line for each set of English names: short and long standard, short and long daylight, then the
// zones that use them. An ambiguous name means the first zone of the first line that has it.
//
//go:embed zonenames.txt
var zoneNamesText string

type zoneNames struct {
	names [4]string
	zones string // separated by spaces
}

var allZoneNames = sync.OnceValue(func() (all []zoneNames) {
	for line := range strings.Lines(zoneNamesText) {
		parts := strings.Split(strings.TrimSpace(line), "|")
		all = append(all, zoneNames{[4]string(parts), " " + parts[4] + " "})
	}
	return all
})

var namesByZone boundedCache[*time.Location, *zoneNames]

// namesOf returns nil for a zone that has no names.
func namesOf(zone *time.Location) *zoneNames {
	names, found := namesByZone.get(zone)
	if found {
		return names
	}
	all, id := allZoneNames(), " "+ZoneID(zone)+" "
	for i := range all {
		if strings.Contains(all[i].zones, id) {
			names = &all[i]
			break
		}
	}
	namesByZone.put(zone, names, maxTables)
	return names
}

// ZoneName is TimeZone.getDisplayName in English.
func ZoneName(zone *time.Location, daylight, long bool) string {
	names, index, offset := namesOf(zone), 0, RawOffset(zone)
	if daylight {
		index, offset = 2, offset+YearlySavings(zone)
	}
	if long {
		index++
	}
	if names == nil {
		return FixedZone(offset).String()
	}
	return names.names[index]
}

// MatchZoneName finds the zone whose name starts text, trying the preferred zone first. length is 0 if none does.
func MatchZoneName(text string, preferred *time.Location) (zone *time.Location, daylight bool, length int) {
	if names := namesOf(preferred); names != nil {
		if daylight, length = names.match(text); length > 0 {
			return preferred, daylight, length
		}
	}
	for _, names := range allZoneNames() {
		if daylight, length = names.match(text); length > 0 {
			id, _, _ := strings.Cut(names.zones[1:], " ")
			zone, _ = Zone(id)
			return zone, daylight, length
		}
	}
	return nil, false, 0
}

func (z *zoneNames) match(text string) (daylight bool, length int) {
	for _, i := range [...]int{1, 0, 3, 2} {
		if hasPrefixFold(text, z.names[i]) {
			return i >= 2, len(z.names[i])
		}
	}
	return false, 0
}
