FROM node:22-slim AS build
WORKDIR /source
COPY . .
RUN npm pack --pack-destination /tmp

FROM node:22-slim
RUN --mount=from=build,source=/tmp,target=/packed \
    npm install --global /packed/whetstone-*.tgz \
    && npm cache clean --force \
    && install -d -o node /data
USER node
ENV HOST=0.0.0.0 PORT=3000 WHETSTONE_DATA_DIR=/data
VOLUME /data
EXPOSE 3000
ENTRYPOINT ["whetstone"]
CMD ["serve"]
