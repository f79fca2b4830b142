import { marked } from 'marked';
import { memo } from 'react';
import Markdown from 'react-markdown';
import highlight from 'rehype-highlight';
import gfm from 'remark-gfm';
import { mount } from './drive';

const [remark, rehype] = [[gfm], [highlight]];
const Block = memo(({ source }) => (
  <Markdown remarkPlugins={remark} rehypePlugins={rehype}>
    {source}
  </Markdown>
));

mount((text) => marked.lexer(text).map(({ raw }, index) => <Block key={index} source={raw} />));
