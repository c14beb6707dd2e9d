package files

import (
	"archive/tar"
	"archive/zip"
	"compress/flate"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/jobscript/jobscript/components/internal/example"
	"github.com/jobscript/jobscript/interp/charset"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/outfile"
)

func fileArchive() *component.Spec {
	return action(&component.Spec{
		Name: "tFileArchive",
		Doc:  "Packs the files of a folder into a zip or tar.gz archive, or one file with gzip. If no file matches, no archive is written.",
		Settings: []component.Setting{
			component.Choice("ARCHIVE_FORMAT", "The format.", "zip", "gzip", "tar.gz"),
			component.Path("SOURCE", "The folder to pack.").Also("SOURCE_DIRECTORY"),
			component.Path("SOURCE_FILE", "The file to pack with gzip."),
			component.Flag("SUB_DIRECTROY", true, "Packs the folders below too (so spelled)."),
			component.Flag("ALL_FILES", true, "Packs every file."),
			component.Table("MASK", "Otherwise, the files to pack.", component.String("FILEMASK", "", "A name, in which `*` stands for any text.")),
			component.Path("TARGET", "The archive."),
			component.Flag("MKDIR", false, "Creates its folder if that is missing."),
			component.Flag("OVERWRITE", true, "Replaces an archive that is there, instead of failing."),
			component.Choice("LEVEL", "From 0, which only stores, to 9, the smallest.", "4", "0", "1", "2", "3", "5", "6", "7", "8", "9"),
			component.String("ENCODING", `"UTF-8"`, "The character set of the names in a zip.").InTalend(`"ISO-8859-15"`),
			component.Unsupported("ENCRYPT_FILES", "Encrypt the archive afterwards, with tSystem."),
			component.Inert("ZIP64_MODE", "USE_SYNC_FLUSH", "ENCRYPT_METHOD", "AES_KEY_STRENGTH", "PASSWORD"),
		},
		Globals: []component.Global{component.TextGlobal("ARCHIVE_FILEPATH", "The path of the archive."), component.TextGlobal("ARCHIVE_FILENAME", "Its name.")},
		Example: component.Example{
			Script: example.Script(packExample, example.Print("tFileArchive_1_ARCHIVE_FILENAME")),
			Files:  map[string]string{"jan.csv": "1\n"},
			Prints: "months.zip\n",
		},
	}, checkFileArchive)
}

var packExample = example.Step{
	Type: "tFileArchive", Link: "SUBJOB_OK",
	Settings: `SOURCE: "\".\"", TARGET: "\"months.zip\"", ALL_FILES: "false", MASK { FILEMASK: "\"*.csv\"" }`,
}

// packer is a checked tFileArchive.
type packer struct {
	format                      string
	source, target              func(*component.Run) place
	masks                       func(*component.Run) []string // nil for all files
	names                       component.Value[*charset.Charset]
	level                       int
	deep, makesFolder, replaces bool
}

func checkFileArchive(n *component.Node) func(*component.Run) error {
	p := &packer{
		format: n.Choice("ARCHIVE_FORMAT"), target: pathSetting(n, "TARGET"), level: int(n.Choice("LEVEL")[0] - '0'), names: n.Charset("ENCODING"),
		deep: n.Flag("SUB_DIRECTROY"), makesFolder: n.Flag("MKDIR"), replaces: n.Flag("OVERWRITE"),
	}
	if p.format == "gzip" {
		p.source = pathSetting(n, "SOURCE_FILE")
	} else if p.source = pathSetting(n, "SOURCE"); !n.Flag("ALL_FILES") {
		p.masks = maskTable(n, "MASK")
	}
	return p.pack
}

func (p *packer) pack(r *component.Run) error {
	source, target := p.source(r), p.target(r)
	r.SetGlobal("ARCHIVE_FILEPATH", target.given)
	r.SetGlobal("ARCHIVE_FILENAME", target.Name())
	previous, err := os.Stat(target.local)
	if err == nil && !p.replaces {
		return fmt.Errorf("%s is already there: delete it, or switch OVERWRITE on", target.local)
	}
	if r.Env.DryRun {
		return nil
	}
	members, err := p.members(r, source, previous)
	if err != nil {
		return err
	}
	if len(members) == 0 {
		r.Noticef("no file in %s matches, so %s is not written", source.local, target.local)
		return nil
	}
	return outfile.Replace(r, target.local, outfile.Options{CreateFolders: p.makesFolder}, func(out io.Writer) error {
		if p.format == "zip" {
			return p.writeZip(r, out, members)
		}
		return p.writeGzip(r, out, members)
	})
}

// member is a file to pack.
type member struct {
	name, local string
	info        fs.FileInfo
}

// members lists what to pack, leaving out the previous archive.
func (p *packer) members(r *component.Run, source place, previous fs.FileInfo) ([]member, error) {
	if p.format == "gzip" {
		return []member{{local: source.local}}, nil
	}
	found, err := walk(source.local, p.deep)
	if err != nil {
		return nil, err
	}
	if p.masks != nil {
		patterns := p.masks(r)
		for i := range patterns {
			patterns[i] = strings.NewReplacer(".", `\.`, "*", ".*").Replace(patterns[i])
		}
		wanted := compileMasks(patterns, false, false)
		found = slices.DeleteFunc(found, func(e entry) bool { return !wanted.match(e.name) })
	}
	var members []member
	for _, e := range found {
		local := source.child(e.relative).local
		info, err := os.Stat(local)
		if err != nil {
			return nil, err
		}
		if info.Mode().IsRegular() && !os.SameFile(info, previous) {
			members = append(members, member{e.relative, local, info})
		}
	}
	return members, nil
}

func (p *packer) writeZip(r *component.Run, out io.Writer, members []member) error {
	archive, names := zip.NewWriter(out), p.names.Get(r)
	deflater, _ := flate.NewWriter(nil, p.level) // the level is one of the choices
	archive.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) {
		deflater.Reset(w)
		return deflater, nil
	})
	for _, m := range members {
		header := &zip.FileHeader{Name: m.name, Method: zip.Deflate, Modified: m.info.ModTime()}
		// A name that the character set lacks stays in UTF-8, which the header then says.
		if encoded, bad := names.Encode(nil, []byte(m.name)); bad < 0 && string(encoded) != m.name {
			header.Name, header.NonUTF8 = string(encoded), true
		}
		header.SetMode(m.info.Mode())
		content, err := archive.CreateHeader(header)
		if err == nil {
			err = copyFrom(r, content, m.local)
		}
		if err != nil {
			return err
		}
	}
	return archive.Close()
}

func (p *packer) writeGzip(r *component.Run, out io.Writer, members []member) error {
	compressed, _ := gzip.NewWriterLevel(out, p.level)
	if p.format == "gzip" {
		return errors.Join(copyFrom(r, compressed, members[0].local), compressed.Close())
	}
	archive := tar.NewWriter(compressed)
	for _, m := range members {
		err := archive.WriteHeader(&tar.Header{Name: m.name, Size: m.info.Size(), Mode: int64(m.info.Mode().Perm()), ModTime: m.info.ModTime()})
		if err == nil {
			err = copyFrom(r, archive, m.local)
		}
		if err != nil {
			return err
		}
	}
	return errors.Join(archive.Close(), compressed.Close())
}
