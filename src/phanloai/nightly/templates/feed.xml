<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom" xml:lang="vi">
<id>{{ ("phanloai:" ~ kind ~ ":" ~ category.label) | urn }}</id>
<title>{{ category.name }} · phanloai</title>
<updated>{{ updated }}</updated>
<link rel="self" href="{{ category.feed | relative_link }}"/>
<link rel="alternate" type="text/html" href="{{ '../' if kind == 'subject' }}index.html"/>
<generator>phanloai</generator>
{% for entry in entries %}
<entry>
  <id>{{ (entry.entry_id or entry.url) | urn }}</id>
  <title>{{ entry.title or entry.url }}</title>
  <link href="{{ entry.url | web_link }}"/>
  <published>{{ entry.dated }}</published>
  <updated>{{ entry.dated }}</updated>
  <author><name>{{ entry.outlet }}</name></author>
  <category term="{{ category.label }}" label="{{ category.name }}"/>
  <summary>{{ entry.lead }}</summary>
</entry>
{% endfor %}
</feed>
