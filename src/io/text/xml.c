/* Streams an XML file through a tree of rules, with expat. */
#include "io/text/xml.h"

#include "io/text/decimal.h"
#include "io/text/input_file.h"
#include "status.h"

#include <expat.h>
#include <string.h>

/* MAX_DEPTH bounds the tree of rules. Expat holds all open elements, skipped ones too, and the
 * whole of a tag or a comment. */
enum { CHUNK_SIZE = 1 << 18, MAX_DEPTH = 16, MAX_NESTING = 1000, MAX_TOKEN_MEBIBYTES = 32 };

const xml_rule xml_skip_children[] = {{0}};

typedef struct open_element {
    const xml_rule *rule, *children;
    uint32_t seen; /* a bit for each rule of the children */
} open_element;

struct xml_reader {
    XML_Parser parser;
    input_file *file;
    const char *path;
    void *data;
    leyden_status status;
    long long blamed_line; /* 0 for the present one */

    const char *name, **attributes;
    open_element stack[MAX_DEPTH]; /* the document itself comes first */
    int depth;
    int skipped_depth;
};

const char *xml_path(const xml_reader *xml)
{
    return xml->path;
}

long long xml_line(const xml_reader *xml)
{
    return (long long)XML_GetCurrentLineNumber(xml->parser);
}

void xml_blame_line(xml_reader *xml, long long line)
{
    xml->blamed_line = line;
}

void xml_count_entries(xml_reader *xml, int count)
{
    input_file_count_entries(xml->file, count);
}

static void stop_on_failure(xml_reader *xml, leyden_status status)
{
    if (status != LEYDEN_SUCCESS) {
        if (status == LEYDEN_ERROR_ARGUMENT || status == LEYDEN_ERROR_GEOMETRY)
            status = LEYDEN_ERROR_FILE;
        xml->status =
            FAIL(status, "%s:%lld: %s", xml->path,
                 xml->blamed_line ? xml->blamed_line : xml_line(xml), leyden_error_message());
        (void)XML_StopParser(xml->parser, XML_FALSE);
    }
    xml->blamed_line = 0;
}

static leyden_status enter_element(xml_reader *xml)
{
    open_element *parent = &xml->stack[xml->depth];
    const xml_rule *rule = parent->children;
    while (rule && rule->name && rule->name[0] != '*' && strcmp(rule->name, xml->name) != 0)
        rule++;
    if (!rule || !rule->name || xml->depth + 1 == MAX_DEPTH)
        return FAIL(LEYDEN_ERROR_UNSUPPORTED, "leyden does not know an element <%.80s> here",
                    xml->name);

    const uint32_t bit = UINT32_C(1) << (rule - parent->children);
    if (rule->occurrence != XML_ANY_NUMBER && (parent->seen & bit))
        return FAIL(LEYDEN_ERROR_FILE, "<%.80s> occurs a second time", xml->name);
    parent->seen |= bit;
    xml->stack[++xml->depth] = (open_element){.rule = rule, .children = rule->children};
    return rule->start ? rule->start(xml, xml->data) : LEYDEN_SUCCESS;
}

static leyden_status leave_element(xml_reader *xml, const char *name)
{
    const open_element *element = &xml->stack[xml->depth--];
    for (int i = 0; element->children && element->children[i].name; i++)
        if (element->children[i].occurrence == XML_EXACTLY_ONE && !(element->seen >> i & 1))
            return FAIL(LEYDEN_ERROR_FILE, "<%.80s> ends without <%s>", name,
                        element->children[i].name);
    return element->rule->end ? element->rule->end(xml, xml->data) : LEYDEN_SUCCESS;
}

/* Expat may call these once more after it was stopped. */
static void XMLCALL on_start(void *data, const char *name, const char **attributes)
{
    xml_reader *xml = data;
    if (xml->status != LEYDEN_SUCCESS)
        return;
    if (xml->stack[xml->depth].children == xml_skip_children) {
        if (xml->depth + ++xml->skipped_depth > MAX_NESTING)
            stop_on_failure(
                xml, FAIL(LEYDEN_ERROR_FILE, "elements are nested more than %d deep", MAX_NESTING));
        return;
    }
    xml->name = name;
    xml->attributes = attributes;
    stop_on_failure(xml, enter_element(xml));
}

static void XMLCALL on_end(void *data, const char *name)
{
    xml_reader *xml = data;
    if (xml->skipped_depth > 0)
        xml->skipped_depth--;
    else if (xml->status == LEYDEN_SUCCESS)
        stop_on_failure(xml, leave_element(xml, name));
}

/* Without a DOCTYPE no entity can be declared, so none can expand or name another file. */
static void XMLCALL on_doctype(void *data, const char *name, const char *system_id,
                               const char *public_id, int has_internal_subset)
{
    (void)system_id;
    (void)public_id;
    (void)has_internal_subset;
    stop_on_failure(data, FAIL(LEYDEN_ERROR_FILE,
                               "the file has a DOCTYPE (%.80s); leyden reads neither DOCTYPEs nor "
                               "entities",
                               name));
}

static leyden_status parser_failure(const xml_reader *xml)
{
    if (xml->status != LEYDEN_SUCCESS)
        return xml->status;
    const enum XML_Error code = XML_GetErrorCode(xml->parser);
    if (code == XML_ERROR_NO_MEMORY)
        return FAIL(LEYDEN_ERROR_MEMORY, "%s: no memory to parse it", xml->path);
    if (code == XML_ERROR_NO_ELEMENTS || code == XML_ERROR_UNCLOSED_TOKEN ||
        code == XML_ERROR_PARTIAL_CHAR)
        return FAIL(LEYDEN_ERROR_FILE, "%s:%lld: the file is truncated: its XML ends early",
                    xml->path, xml_line(xml));
    return FAIL(LEYDEN_ERROR_FILE, "%s:%lld: %s: %s", xml->path, xml_line(xml),
                xml->stack[0].seen ? "malformed XML" : "the file does not start as XML does",
                XML_ErrorString(code));
}

static leyden_status parse(xml_reader *xml)
{
    input_file *file = xml->file;
    long long given = 0, parsed = 0;
    XML_SetUserData(xml->parser, xml);
    XML_SetElementHandler(xml->parser, on_start, on_end);
    XML_SetStartDoctypeDeclHandler(xml->parser, on_doctype);
    for (size_t count = CHUNK_SIZE; count == CHUNK_SIZE;) {
        void *chunk = XML_GetBuffer(xml->parser, CHUNK_SIZE);
        if (!chunk)
            return parser_failure(xml);
        TRY(input_file_read(file, chunk, CHUNK_SIZE, &count));
        if (XML_ParseBuffer(xml->parser, (int)count, count < CHUNK_SIZE) != XML_STATUS_OK)
            return input_file_explain(file, parser_failure(xml));
        given += (long long)count;
        if (XML_GetCurrentByteIndex(xml->parser) > parsed)
            parsed = XML_GetCurrentByteIndex(xml->parser);
        if (given - parsed > (long long)MAX_TOKEN_MEBIBYTES << 20)
            return FAIL(LEYDEN_ERROR_FILE, "%s:%lld: a tag or a comment has no end within %d MiB",
                        xml->path, xml_line(xml), MAX_TOKEN_MEBIBYTES);
    }
    return xml->status;
}

leyden_status xml_read(const char *path, const char *text, const xml_rule *root, void *data)
{
    input_file *file;
    TRY(input_file_open_text(path, text, &file));
    xml_reader xml = {.parser = XML_ParserCreate(NULL),
                      .file = file,
                      .path = path,
                      .data = data,
                      .stack[0].children = root};
    const leyden_status status =
        xml.parser ? parse(&xml) : FAIL(LEYDEN_ERROR_MEMORY, "%s: no memory to parse it", path);
    XML_ParserFree(xml.parser);
    input_file_close(file);
    return status;
}

const char *xml_element_name(const xml_reader *xml)
{
    return xml->name;
}

void xml_expect_children(xml_reader *xml, const xml_rule *children)
{
    xml->stack[xml->depth].children = children;
}

const char *xml_attribute(const xml_reader *xml, const char *name)
{
    for (const char **attribute = xml->attributes; *attribute; attribute += 2)
        if (strcmp(*attribute, name) == 0)
            return attribute[1];
    return NULL;
}

leyden_status xml_text(const xml_reader *xml, const char *name, const char **text)
{
    *text = xml_attribute(xml, name);
    if (!*text)
        return FAIL(LEYDEN_ERROR_FILE, "<%.80s> has no attribute %s", xml->name, name);
    return LEYDEN_SUCCESS;
}

static leyden_status bad_attribute(const xml_reader *xml, const char *name, const char *expected)
{
    return FAIL(LEYDEN_ERROR_FILE, "%s=\"%.80s\" in <%.80s> is not %s", name,
                xml_attribute(xml, name), xml->name, expected);
}

leyden_status xml_real(const xml_reader *xml, const char *name, double *value)
{
    const char *text;
    TRY(xml_text(xml, name, &text));
    return parse_real(text, value) ? LEYDEN_SUCCESS : bad_attribute(xml, name, "a finite number");
}

leyden_status xml_integer(const xml_reader *xml, const char *name, int *value)
{
    const char *text;
    TRY(xml_text(xml, name, &text));
    return parse_integer(text, value) ? LEYDEN_SUCCESS
                                      : bad_attribute(xml, name, "a 32-bit integer");
}

leyden_status xml_flag(const xml_reader *xml, const char *name, bool *value)
{
    const char *text;
    int number;
    TRY(xml_text(xml, name, &text));
    if (!parse_integer(text, &number) || number < 0 || number > 1)
        return bad_attribute(xml, name, "0 or 1");
    *value = number == 1;
    return LEYDEN_SUCCESS;
}
